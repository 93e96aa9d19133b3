#include "relload/options.hpp"
#include "relload/run.hpp"
#include "relload/supervisor/ending.hpp"

int main(int count, char** arguments) {
    using namespace sicxe;
    const std::vector<std::string> words = system::start_process(count, arguments);
    const CommandDescription command = relload_command();
    Diagnostics diagnostics("relload");
    try {
        OutputGuard guard;
        const CommandLine line = parse_command_line(command, words, guard);
        return answer_standard_options(command, line) ? 0 : load_and_run(line, guard, diagnostics);
    } catch (const Failure& failure) {
        diagnostics.report(failure);
    } catch (const std::exception& error) {
        diagnostics.error({}, error.what());
    }
    diagnostics.flush();
    return exit_status::refused;
}
