#include "output/bundle/zip_file.h"

#include <minizip/zip.h>

#include <ctime>

namespace culimit {
namespace {

bool add_member(zipFile archive, const std::string& name, std::string_view content) {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    localtime_r(&now, &parts);
    zip_fileinfo info{};
    // In the packed form of MS-DOS, which zip files use.
    info.dosDate = static_cast<uLong>(parts.tm_year - 80) << 25 |
                   static_cast<uLong>((parts.tm_mon + 1) << 21 | parts.tm_mday << 16 |
                                      parts.tm_hour << 11 | parts.tm_min << 5);
    return content.size() <= std::numeric_limits<unsigned>::max() &&
           zipOpenNewFileInZip(archive, name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr,
                               Z_DEFLATED, Z_DEFAULT_COMPRESSION) == ZIP_OK &&
           zipWriteInFileInZip(archive, content.data(), static_cast<unsigned>(content.size())) ==
               ZIP_OK &&
           zipCloseFileInZip(archive) == ZIP_OK;
}

} // namespace

void write_zip(const fs::path& file, const Named<std::string>& contents) {
    const std::string draft = file.string() + ".part";
    zipFile archive = zipOpen64(draft.c_str(), APPEND_STATUS_CREATE);
    bool written = archive != nullptr;
    for (const auto& [name, content] : contents) {
        written = written && add_member(archive, name, content);
    }
    written = archive != nullptr && zipClose(archive, nullptr) == ZIP_OK && written;
    if (!written || std::rename(draft.c_str(), file.c_str()) != 0) {
        const std::string cause = system_error_text();
        std::remove(draft.c_str());
        throw CannotTest(formatted("{}: cannot write: {}", file.string(), cause));
    }
}

} // namespace culimit
