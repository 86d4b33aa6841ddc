#include "support/elf_functions.h"

#include "support/text.h"

#include <elf.h>

#include <cstring>
#include <fstream>

namespace culimit {
namespace {

// The bit of st_other by which a cubin marks a __global__ function.
constexpr u8 kCudaEntry = 0x10;

class ElfFile {
public:
    explicit ElfFile(const fs::path& path) : file_(path, std::ios::binary) {
        std::error_code error;
        bytes_ = fs::file_size(path, error);
        if (error || !file_) {
            throw ValueError("cannot read it: " + (error ? error.message() : system_error_text()));
        }
    }

    template <class Record> std::vector<Record> table(u64 offset, u64 bytes) {
        if (offset > bytes_ || bytes > bytes_ - offset) {
            throw ValueError("it is not a whole ELF file");
        }
        std::vector<Record> records(bytes / sizeof(Record));
        file_.seekg(static_cast<std::streamoff>(offset));
        file_.read(reinterpret_cast<char*>(records.data()),
                   static_cast<std::streamsize>(records.size() * sizeof(Record)));
        return records;
    }

private:
    std::ifstream file_;
    u64 bytes_ = 0;
};

} // namespace

std::vector<ElfFunction> functions_in(const fs::path& file) {
    ElfFile elf(file);
    const Elf64_Ehdr head = elf.table<Elf64_Ehdr>(0, sizeof head).front();
    if (std::memcmp(head.e_ident, ELFMAG, SELFMAG) != 0 || head.e_ident[EI_CLASS] != ELFCLASS64) {
        throw ValueError("it is not a 64-bit ELF file");
    }
    const auto sections = elf.table<Elf64_Shdr>(head.e_shoff, head.e_shnum * sizeof(Elf64_Shdr));
    std::vector<ElfFunction> functions;
    for (const Elf64_Shdr& section : sections) {
        if ((section.sh_type != SHT_SYMTAB && section.sh_type != SHT_DYNSYM) ||
            section.sh_link >= sections.size()) {
            continue;
        }
        const Elf64_Shdr& strings = sections[section.sh_link];
        std::vector<char> names = elf.table<char>(strings.sh_offset, strings.sh_size);
        names.push_back('\0');
        for (const Elf64_Sym& symbol : elf.table<Elf64_Sym>(section.sh_offset, section.sh_size)) {
            const int type = ELF64_ST_TYPE(symbol.st_info);
            if ((type == STT_FUNC || type == STT_GNU_IFUNC) && symbol.st_shndx != SHN_UNDEF &&
                symbol.st_name < names.size()) {
                functions.push_back(
                    {&names[symbol.st_name], symbol.st_value, section.sh_type == SHT_DYNSYM,
                     head.e_machine == EM_CUDA && (symbol.st_other & kCudaEntry) != 0});
            }
        }
    }
    return functions;
}

} // namespace culimit
