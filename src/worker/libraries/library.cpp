#include "worker/libraries/library.h"

#include "model/libraries.h"
#include "support/files.h"

#include <ffi.h>

namespace culimit {
namespace {

// CUFFT_INVALID_SIZE is documented as a size that is not supported.
constexpr std::array kUnsupported{"NOT_SUPPORTED", "NOT_IMPLEMENTED", "ARCH_MISMATCH",
                                  "INVALID_SIZE", "MISSING_DEPENDENCY"};

} // namespace

std::string Library::version() const {
    std::vector<std::string> numbers;
    if (const auto property =
            library_.optional<int (*)(int, int*)>((name_ + "GetProperty").c_str())) {
        for (int part = 0, value = 0; part < 3 && property(part, &value) == 0; ++part) {
            numbers.push_back(std::to_string(value));
        }
    } else if (const auto get =
                   library_.optional<int (*)(int*, int*)>((name_ + "Version").c_str())) {
        int major = 0;
        int minor = 0;
        get(&major, &minor);
        numbers = {std::to_string(major), std::to_string(minor)};
    }
    // The file's name may add the build's number.
    std::string told = joined(numbers, ".");
    const std::string file = fs::path(path()).filename();
    const std::size_t at = file.find(told.empty() ? ".so." : formatted(".so.{}.", told));
    return at != std::string::npos ? file.substr(at + std::string_view(".so.").size()) : told;
}

Library::Function Library::function_named(const std::string& symbol) {
    const std::lock_guard lock(functions_lock_);
    Function& function = functions_[symbol];
    if (function == nullptr) {
        function = library_.optional<Function>(symbol.c_str());
    }
    if (function == nullptr) {
        throw Unsupported(formatted("lib{} {} has no {}", name_, version(), symbol), kNotSupported);
    }
    return function;
}

void Library::call(const std::string& symbol, std::span<PassedValue> arguments) {
    const Function function = function_named(symbol);
    std::vector<ffi_type*> types;
    std::vector<void*> addresses;
    types.reserve(arguments.size());
    addresses.reserve(arguments.size());
    for (PassedValue& argument : arguments) {
        types.push_back(argument.bytes <= 4 ? &ffi_type_sint32 : &ffi_type_sint64);
        // The low bytes come first, on every host that CUDA runs on.
        addresses.push_back(&argument.bits);
    }
    ffi_cif signature{};
    if (ffi_prep_cif(&signature, FFI_DEFAULT_ABI, static_cast<unsigned>(types.size()),
                     &ffi_type_sint32, types.data()) != FFI_OK) {
        throw std::logic_error("libffi cannot call " + symbol);
    }
    ffi_sarg status = 0;
    ffi_call(&signature, function, &status, addresses.data());
    if (status != 0) {
        fail(symbol, static_cast<int>(status));
    }
}

u64 Library::handle(const std::string& create, u64 stream) {
    const std::lock_guard lock(handles_lock_);
    u64& made = handles_[{create, stream}];
    if (made == 0) {
        PassedValue address{reinterpret_cast<u64>(&made), sizeof(void*)};
        call(create, {&address, 1});
    }
    return made;
}

std::string Library::status_name(int status) const {
    const LibraryFacts& facts = library_facts(name_);
    if (!facts.status_namer.empty()) {
        return library_.required<const char* (*)(int)>(std::string(facts.status_namer).c_str())(
            status);
    }
    const auto index = static_cast<std::size_t>(status);
    return index < facts.statuses.size()
               ? formatted("{}{}", facts.status_prefix, facts.statuses[index])
               : formatted("{}{}", facts.status_prefix, status);
}

void Library::fail(const std::string& symbol, int status) const {
    const std::string name = status_name(status);
    if (std::any_of(kUnsupported.begin(), kUnsupported.end(),
                    [&](const char* end) { return name.ends_with(end); })) {
        throw Unsupported(formatted("{} returned {}", symbol, name), name);
    }
    throw DeviceError(name.ends_with("ALLOC_FAILED") ? DeviceError::Kind::out_of_memory
                                                     : DeviceError::Kind::refused,
                      name, symbol);
}

} // namespace culimit
