#include "linkedit/link/program.hpp"

namespace sicxe::linkedit {

void merge_floats(std::optional<FloatClaim>& known, const std::optional<FloatClaim>& claim,
                  Diagnostics& diagnostics) {
    if (!known)
        known = claim;
    else if (claim && claim->format != known->format)
        diagnostics
            .error(claim->location, formatted("floats are in {} format here, but in {} format elsewhere",
                                              name_of(claim->format), name_of(known->format)))
            .note(formatted("{} format is set here", name_of(known->format)), known->location)
            .note("a program has one float format; --floats, or FLOATS ahead of them, sets it for all the "
                  "source files");
}

EditorTables read_editable_tables(const LoadModule& module) {
    if (module.tables.empty())
        throw Failure({module.name}, "the module is stripped, so it cannot be taken apart again",
                      "link from its object files, or make it again without --strip");
    return read_tables(module);
}

} // namespace sicxe::linkedit
