#include "common/module/archive.hpp"

namespace sicxe {

void FileFormat::append_to(Bytes& bytes) const {
    bytes.insert(bytes.end(), magic.begin(), magic.end());
    append_encoded(bytes, version);
}

void FileFormat::check(InputArchive& archive, ByteView bytes, const std::string& name) const {
    if (!opens(bytes))
        throw Failure({name}, formatted("this is not a {}", noun));
    archive.take(magic.size());
    const auto found = archive.next<std::uint32_t>();
    if (found > version)
        throw Failure(
            {name},
            formatted("the {} has format version {}, and this release reads up to {}", noun, found, version),
            "use a newer release, or make the file again with this one");
    require(found == version, "its format version is unknown");
}

Failure FileFormat::damaged(const std::string& name, const Damage& damage) const {
    return {{name},
            formatted("the {} is damaged: {}", noun, damage.reason),
            "copy it again as a binary file, or make it again with linkedit"};
}

} // namespace sicxe
