#include "relload/session.hpp"

#include "common/support/paths.hpp"

namespace sicxe {

Session::Loaded::Loaded(Session& session, Devices& devices)
    : process(session.program_, session.options_, devices, session.hooks_, session.interrupts_),
      symbols(process.modules()) {
    if (session.options_.profile)
        profile.emplace(process.machine(), symbols);
}

Session::Session(Program program, RunOptions options, OutputGuard& guard)
    : program_(std::move(program)), options_(std::move(options)), guard_(guard),
      interrupts_(system::catch_interrupts()), devices_(std::make_unique<Devices>()) {
    hooks_.before_reading = [this](const std::string& path) { note_input(path); };
    if (options_.profile)
        hooks_.before_eviction = [this](const LoadedModule& loaded, SegmentNumber number) {
            loaded_->profile->collect_segment(loaded, number);
        };
    if (options_.trace)
        tracer_.emplace(sources());
    set_tracing(true);
    load(*devices_);
}

void Session::attach_devices() {
    if (!guard_at_start_)
        guard_at_start_ = guard_;
    devices_->guard_files(hooks_.before_reading, [this](const std::string& path) {
        guard_.claim(path);
        device_outputs_.push_back(path);
    });
    if (options_.debug)
        devices_->keep_history();
    if (make_source_)
        devices_->replace_standard_input(make_source_());
    // Inputs first: if one is missing, no output has been emptied.
    for (const DeviceFile& file : options_.reads)
        devices_->attach_input(file.device, file.path);
    for (const DeviceFile& file : options_.writes)
        devices_->attach_output(file.device, file.path);
}

void Session::replace_standard_input(std::function<Devices::Source()> make_source) {
    make_source_ = std::move(make_source);
}

void Session::reload() {
    flush();
    auto fresh = std::make_unique<Devices>();
    load(*fresh);
    // The old devices have nothing left to write, so destroying them is all the closing that they need.
    devices_ = std::move(fresh);
    guard_ = guard_at_start_.value_or(guard_);
    device_outputs_.clear();
}

void Session::rewind() {
    if (!devices_->can_rewind())
        throw Failure({}, "cannot go that far back: a device has carried more than the 16 MiB that are kept");
    set_tracing(false);
    load(*devices_);
    devices_->rewind();
}

void Session::set_tracing(bool on) {
    hooks_.after_step = {};
    hooks_.notice = {};
    if (!on || !tracer_)
        return;
    Tracer* tracer = &*tracer_;
    hooks_.after_step = [this, tracer](const Step& step) { tracer->add_step(step, machine(), symbols()); };
    hooks_.notice = [tracer](const std::string& text) { tracer->add_notice(text); };
}

void Session::flush() {
    if (tracer_)
        tracer_->flush();
    devices_->flush();
}

Sources& Session::sources() {
    if (!sources_) {
        std::vector<std::string> folders{program_.folder};
        if (!program_.folder.empty())
            folders.emplace_back();
        folders.insert(folders.end(), options_.search_folders.begin(), options_.search_folders.end());
        folders.push_back(data_folder());
        sources_.emplace(std::move(folders));
    }
    return *sources_;
}

void Session::load(Devices& devices) {
    loaded_ = std::make_unique<Loaded>(*this, devices);
    if (tracer_)
        tracer_->forget_places();
}

void Session::note_input(const std::string& path) {
    const auto status = system::status_of(path);
    if (!status || status->kind != system::FileKind::regular)
        return;
    for (const std::string& output : device_outputs_)
        if (same_file(output, path))
            throw Failure({path}, "cannot read a file that this run is writing");
    guard_.add_input(path);
}

} // namespace sicxe
