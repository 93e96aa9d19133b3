#include "relload/supervisor/dynamic_linker.hpp"

#include "common/object/field.hpp"
#include "common/support/paths.hpp"
#include "common/support/text.hpp"
#include "relload/load/program.hpp"

namespace sicxe {
namespace {

const Export* export_of(const LoadModule& module, const std::string& name) {
    const std::vector<Export>& exports = module.run_time.exports;
    const auto found = std::partition_point(exports.begin(), exports.end(),
                                            [&](const Export& other) { return other.name < name; });
    return found != exports.end() && found->name == name ? &*found : nullptr;
}

Failure with_folders(const Failure& failure, std::span<const std::string> folders) {
    Diagnostic diagnostic = failure.diagnostic();
    return Failure(diagnostic.note(looked_in(folders)));
}

Failure missing_export(const LoadModule& module, const std::string& name) {
    NearSpelling spelling(name);
    for (const Export& other : module.run_time.exports)
        spelling.offer(other.name);
    return {{}, formatted("shared module {} does not define {}", module.name, name), spelling.hint()};
}

std::string file_name_for(const std::string& name) {
    return is_bare_name(name) ? name + ".lm" : name;
}

} // namespace

DynamicLinker::DynamicLinker(Machine& machine, Loader& loader, FreeArea& free_area, const Hooks& hooks,
                             std::vector<std::string> folders, Binding binding)
    : machine_(machine), loader_(loader), free_area_(free_area), hooks_(hooks), folders_(std::move(folders)),
      binding_(binding) {
    // A shared module that is run as the program may be used by the modules that it uses.
    const LoadedModule& program = loader_.modules().front();
    if (program.module.run_time.is_shared)
        if (const auto status = system::status_of(program.module.name))
            in_load_order_.push_back(&(by_file_[status->identity] = {program.module, &program}));
}

void DynamicLinker::bind_new_modules() {
    // A work list, not a recursion: an address is known once its module is placed, so cycles need nothing.
    for (; bound_modules_ < loader_.modules().size(); ++bound_modules_) {
        const LoadedModule& user = loader_.modules()[bound_modules_];
        const RunTime& run_time = user.module.run_time;
        for (const ImportedTerm& term : run_time.imported_terms)
            if (term.segment == 0 || binding_ == Binding::now)
                address_of(user, term.symbol);
        if (binding_ == Binding::now)
            for (const ImportedCall& call : run_time.imported_calls)
                fill_slot(user, call);
        add_terms(user, 0);
    }
}

Address DynamicLinker::bind_call(const LoadedModule& user, const ImportedCall& call) {
    address_of(user, call.symbol);
    bind_new_modules();
    return fill_slot(user, call);
}

void DynamicLinker::prepare_terms(const LoadedModule& user, SegmentNumber segment) {
    for (const ImportedTerm& term : of_segment(user.module.run_time.imported_terms, segment))
        address_of(user, term.symbol);
    bind_new_modules();
}

void DynamicLinker::add_terms(const LoadedModule& user, SegmentNumber segment) {
    for (const ImportedTerm& term : of_segment(user.module.run_time.imported_terms, segment)) {
        const Address value = address_of(user, term.symbol);
        const Address field = user.base + term.field;
        add_to_field(&machine_.load(field, field_size(term.half_bytes))[field], term.half_bytes,
                     term.sign < 0 ? 0 - value : value);
        if (hooks_.notice)
            hooks_.notice(
                formatted("bind the field at {:06X} to {} at {:06X}", field, term.symbol.name, value));
    }
}

Address DynamicLinker::load_by_name(const std::string& name) {
    const std::size_t colon = name.rfind(':');
    const std::string symbol = colon == std::string::npos ? name : name.substr(colon + 1);
    if (symbol.empty() || colon == 0)
        throw Failure({}, formatted("cannot load and call '{}'", name),
                      "the name is ROUTINE or module:ROUTINE");
    SharedModule* shared = colon == std::string::npos ? find_exporter(symbol) : nullptr;
    const Address address =
        address_in(shared != nullptr ? *shared : require(name.substr(0, colon), symbol), symbol);
    bind_new_modules();
    return address;
}

DynamicLinker::SharedModule* DynamicLinker::find(const std::string& name) {
    if (const auto known = by_name_.find(name); known != by_name_.end())
        return known->second;
    const auto path = find_named(name, ".lm", folders_);
    const auto status = path ? system::status_of(*path) : std::nullopt;
    if (!status)
        return nullptr;
    auto shared = by_file_.find(status->identity);
    if (shared == by_file_.end())
        shared = by_file_.insert({status->identity, {read_shared(name, *path)}}).first;
    return by_name_[name] = &shared->second;
}

DynamicLinker::SharedModule& DynamicLinker::require(const std::string& name, std::string_view symbol) {
    if (SharedModule* shared = find(name))
        return *shared;
    throw Failure(
        {}, formatted("cannot find shared module {}, which should define {}", file_name_for(name), symbol),
        looked_in(folders_) + "; add its folder with -L");
}

DynamicLinker::SharedModule* DynamicLinker::find_exporter(const std::string& symbol) {
    for (const std::string& name : loader_.modules().front().module.run_time.shared_modules)
        if (SharedModule* shared = find(name);
            shared != nullptr && export_of(shared->module, symbol) != nullptr)
            return shared;
    for (SharedModule* shared : in_load_order_)
        if (export_of(shared->module, symbol) != nullptr)
            return shared;
    return nullptr;
}

LoadModule DynamicLinker::read_shared(const std::string& name, const std::string& path) {
    try {
        if (hooks_.before_reading)
            hooks_.before_reading(path);
        LoadModule module = read_module(read_file(path));
        if (!module.run_time.is_shared)
            throw Failure({}, "it is not a shared module", "link it with --shared");
        require_linked(module);
        return module;
    } catch (const Failure& failure) {
        Diagnostic error = failure.diagnostic();
        error.location = {};
        error.message = formatted("cannot use {} as shared module {}: {}", path, name, error.message);
        throw Failure(error.note(looked_in(folders_)));
    }
}

void DynamicLinker::place(SharedModule& shared) {
    const LoadModule& module = shared.module;
    agree_on_floats(module);
    const ModuleHeader& header = module.header;
    const auto base = free_area_.take(header.length, "shared module " + module.name, header.lowest_address,
                                      header.highest_address);
    if (!base) {
        const std::string& limit = module.run_time.address_limit;
        throw Failure({},
                      formatted("no room in memory for the {} of shared module {}",
                                counted(header.length, "byte"), module.name),
                      limit.empty() ? "" : formatted("it loads {}: {}", legal_addresses(header), limit));
    }
    shared.loaded = &loader_.load(module, *base);
    in_load_order_.push_back(&shared);
    if (hooks_.notice)
        hooks_.notice(formatted("load shared module {} at {:06X}", module.name, *base));
}

void DynamicLinker::agree_on_floats(const LoadModule& module) {
    const auto wanted = module.run_time.floats;
    const auto said = machine_.float_format();
    if (!wanted || wanted == said)
        return;
    // Until someone says, floats are in the book's format, and any that the run has made must stay readable.
    if (!said && (*wanted == FloatFormat::book || !machine_.has_stored_book_float())) {
        machine_.set_float_format(*wanted);
        return;
    }
    const std::string message =
        formatted("shared module {} has {} floats, but the program uses {} floats", module.name,
                  name_of(*wanted), name_of(said.value_or(FloatFormat::book)));
    const std::string fix =
        said ? "link both with the same --floats" : formatted("run with --floats {}", name_of(*wanted));
    throw with_folders(Failure({}, message, fix), folders_);
}

Address DynamicLinker::address_in(SharedModule& shared, const std::string& symbol) {
    const Export* exported = export_of(shared.module, symbol);
    if (exported == nullptr)
        throw with_folders(missing_export(shared.module, symbol), folders_);
    if (shared.loaded == nullptr)
        place(shared);
    return shared.loaded->base + exported->offset;
}

Address DynamicLinker::address_of(const LoadedModule& user, const ImportedName& symbol) {
    return address_in(require(user.module.run_time.shared_modules[symbol.module], symbol.name), symbol.name);
}

Address DynamicLinker::fill_slot(const LoadedModule& user, const ImportedCall& call) {
    const Address target = (address_of(user, call.symbol) + call.addend) & address_mask;
    machine_.write_word(user.base + call.stub + stub::slot_offset, target);
    if (hooks_.notice)
        hooks_.notice(formatted("bind {} to {:06X}", call.symbol.name, target));
    return target;
}

} // namespace sicxe
