#include "support/imports.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <span>

// NOLINTBEGIN(performance-no-int-to-ptr): the loader's tables hold addresses as numbers.
namespace culimit {
namespace {

Elf64_Xword dynamic_entry(const link_map& object, Elf64_Sxword tag) {
    for (const Elf64_Dyn* entry = object.l_ld; entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == tag) {
            return entry->d_un.d_val;
        }
    }
    return 0;
}

} // namespace

void redirect_import(const void* inside, std::string_view function, void* replacement) {
    Dl_info info{};
    link_map* object = nullptr;
    if (dladdr1(inside, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0) {
        return;
    }
    const auto* const symbols =
        reinterpret_cast<const Elf64_Sym*>(dynamic_entry(*object, DT_SYMTAB));
    const auto* const names = reinterpret_cast<const char*>(dynamic_entry(*object, DT_STRTAB));
    if (symbols == nullptr || names == nullptr) {
        return;
    }
    const auto page = static_cast<Elf64_Addr>(getpagesize());
    for (const auto& [table, bytes] :
         {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
        for (const Elf64_Rela& slot :
             std::span(reinterpret_cast<const Elf64_Rela*>(dynamic_entry(*object, table)),
                       dynamic_entry(*object, bytes) / sizeof(Elf64_Rela))) {
            const Elf64_Sym& symbol = symbols[ELF64_R_SYM(slot.r_info)];
            const Elf64_Addr address = object->l_addr + slot.r_offset;
            if (symbol.st_shndx == SHN_UNDEF && names + symbol.st_name == function &&
                mprotect(reinterpret_cast<void*>(address / page * page), page,
                         PROT_READ | PROT_WRITE) == 0) {
                *reinterpret_cast<void**>(address) = replacement;
            }
        }
    }
}

} // namespace culimit
// NOLINTEND(performance-no-int-to-ptr)
