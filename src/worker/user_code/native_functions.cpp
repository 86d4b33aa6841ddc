// Functions of a user's shared object, or of one that culimit built from the user's source.
#include "kernels/thunk_ending.h"
#include "model/result/observation.h"
#include "worker/user_code/cuda_runtime.h"
#include "worker/user_code/memory_requests.h"
#include "worker/user_code/user_functions.h"

#include <ffi.h>
#include <unwind.h>

#include <deque>
#include <map>

namespace culimit {
namespace {

ffi_type* ffi_type_of(const UserArgument& argument) {
    using enum ElementType;
    static const std::map<ElementType, ffi_type*> types{
        {int8, &ffi_type_sint8},    {int16, &ffi_type_sint16}, {int32, &ffi_type_sint32},
        {uint32, &ffi_type_uint32}, {f32, &ffi_type_float},    {f64, &ffi_type_double}};
    // A short float is a struct of one integer.
    const u64 bytes = argument.passed_bytes();
    return !argument.count && types.contains(argument.type) ? types.at(argument.type)
           : bytes == 1                                     ? &ffi_type_uint8
           : bytes == 2                                     ? &ffi_type_uint16
                                                            : &ffi_type_uint64;
}

// Gives what the function returns, if that is an int.
int call_by_signature(void (*function)(), const UserCall& call, void** arguments) {
    std::vector<std::vector<ffi_type*>> members(call.parameters.size());
    for (const UserArgument& argument : call.arguments) {
        members[argument.parameter.value()].push_back(ffi_type_of(argument));
    }
    std::deque<ffi_type> structs;
    std::vector<ffi_type*> types;
    for (std::size_t at = 0; at < members.size(); ++at) {
        const PassedParameter& passed = call.parameters[at];
        members[at].push_back(nullptr);
        types.push_back(passed.by_reference  ? &ffi_type_pointer
                        : passed.has_members ? &structs.emplace_back(ffi_type{
                                                   passed.bytes, static_cast<u16>(passed.alignment),
                                                   FFI_TYPE_STRUCT, members[at].data()})
                                             : members[at].front());
    }
    ffi_cif signature{};
    if (ffi_prep_cif(&signature, FFI_DEFAULT_ABI, static_cast<unsigned>(types.size()),
                     &ffi_type_sint32, types.data()) != FFI_OK) {
        throw std::logic_error("libffi cannot call " + call.entry);
    }
    ffi_sarg status = 0;
    ffi_call(&signature, function, &status, arguments);
    return static_cast<int>(status);
}

// What the thunk of a built function does.
culimit_thunk::Ending call_unbuilt(void (*function)(), const UserCall& call, void** arguments) {
    culimit_thunk::Ending ending{};
    // This binary's own unwinder aborts on a library's exception unless it has been used before.
    _Unwind_Backtrace([](_Unwind_Context* /*frame*/, void* /*none*/) { return _URC_END_OF_STACK; },
                      nullptr);
    note_ending(ending, [&] {
        const int result = call_by_signature(function, call, arguments);
        return call.returns_status ? result : 0;
    });
    return ending;
}

class NativeFunctions final : public UserFunctions {
public:
    Named<std::string> load(const UserCall& call, const Callee& callee) override {
        const Loaded& loaded = library_of(call, callee);
        by_callee_[&callee] = &loaded;
        if (loaded.library.optional<void*>(callee.symbol.c_str()) == nullptr) {
            throw std::runtime_error(formatted("{} has no {}", call.file, callee.symbol));
        }
        Named<std::string> in_use;
        if (call.kind == CodeKind::library) {
            in_use.emplace_back("library", loaded.library.path());
        }
        if (const int error = loaded.runtime ? loaded.runtime->reset() : 0; error != 0) {
            in_use.emplace_back(kRuntimeError, loaded.runtime->name_of_error(error));
        }
        return in_use;
    }

    std::vector<ReturnedArray> run(const UserCall& call, const Callee& callee, void** arguments,
                                   const Device& /*device*/, FrameworkHeap* /*heap*/) override {
        const auto& [library, runtime] = *by_callee_.at(&callee);
        std::vector<void*> passed(arguments, arguments + call.parameters.size());
        for (std::size_t at = 0; at < passed.size(); ++at) {
            passed[at] = call.parameters[at].by_reference ? &arguments[at] : arguments[at];
        }
        const bool runtime_works = runtime && runtime->reset() == 0;
        culimit_thunk::Ending ending{};
        if (call.kind == CodeKind::library) {
            ending = call_unbuilt(library.required<void (*)()>(callee.symbol.c_str()), call,
                                  passed.data());
        } else {
            library.required<void (*)(void**, bool, culimit_thunk::Ending*)>(callee.symbol.c_str())(
                passed.data(), call.returns_status, &ending);
        }
        if (ending.thrown[0] != '\0') {
            throw DeviceError::described(
                ending.lacks_memory ? DeviceError::Kind::out_of_memory : DeviceError::Kind::refused,
                std::string(ending.has_bad_length ? kImpossibleSize : "exception"),
                formatted("it threw {}", ending.thrown));
        }
        if (runtime && ending.status != 0 && ending.is_cuda_error) {
            runtime->fail(ending.status, "it returned");
        }
        if (runtime && runtime_works) {
            runtime->require_none_pending();
        }
        if (ending.status != 0) {
            throw DeviceError(DeviceError::Kind::refused, formatted("status {}", ending.status),
                              "it");
        }
        return {};
    }

    std::vector<LoadedFile> new_files() override { return std::exchange(new_files_, {}); }

private:
    struct Loaded {
        SharedLibrary library;
        std::optional<CudaRuntime> runtime;
    };

    const Loaded& library_of(const UserCall& call, const Callee& callee) {
        const std::string key = call.kind == CodeKind::library ? call.path() : callee.code;
        if (!loaded_.contains(key)) {
            const std::vector<std::string> before = loaded_libraries();
            const SharedLibrary library = call.kind == CodeKind::library
                                              ? SharedLibrary(key, true)
                                              : SharedLibrary::from_memory(key);
            watch_memory_requests(library);
            for (const std::string& path : loaded_libraries()) {
                if (!contains(before, path)) {
                    new_files_.push_back({path});
                }
            }
            loaded_.emplace(key, Loaded{library, CudaRuntime::of(library)});
        }
        return loaded_.at(key);
    }

    std::map<std::string, Loaded> loaded_;
    // For the current case. A search by its code would take longer than many a call.
    std::map<const Callee*, const Loaded*> by_callee_;
    std::vector<LoadedFile> new_files_;
};

} // namespace

std::unique_ptr<UserFunctions> native_functions() {
    return std::make_unique<NativeFunctions>();
}

} // namespace culimit
