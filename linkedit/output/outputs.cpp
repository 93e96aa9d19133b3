#include "linkedit/output/outputs.hpp"

#include "common/support/paths.hpp"
#include "linkedit/output/depfile.hpp"

namespace sicxe::linkedit {

void Outputs::add_product(std::string path, Bytes contents, OutputGuard::Role role) {
    products_.push_back(path);
    files_.push_back({std::move(path), std::move(contents), role});
}

void Outputs::add_report(std::string path, std::string_view contents) {
    files_.push_back(
        {std::move(path), Bytes(contents.begin(), contents.end()), OutputGuard::Role::by_product});
}

void Outputs::write(Libraries& libraries, const std::string& depfile) {
    for (const OpenLibrary* library : libraries.changed()) {
        guard_.claim(library->path(), OutputGuard::Role::in_place);
        products_.push_back(library->path());
    }
    if (!depfile.empty()) {
        std::vector<std::string> prerequisites = guard_.input_paths();
        for (const std::string& product : products_)
            if (system::status_of(product))
                std::erase_if(prerequisites,
                              [&](const std::string& path) { return same_file(path, product); });
        add_report(depfile, products_.empty() ? "" : make_rule(products_, prerequisites));
    }
    for (const File& file : files_)
        guard_.claim(file.path, file.role);

    std::vector<StagedFile> staged;
    libraries.stage(staged);
    // A module edited in place, like a library, may be the only copy of what it holds.
    for (const File& file : files_)
        staged.emplace_back(file.path, file.contents,
                            file.role == OutputGuard::Role::in_place ? StagedFile::Sync::yes
                                                                     : StagedFile::Sync::no);
    for (StagedFile& file : staged)
        file.commit();
}

} // namespace sicxe::linkedit
