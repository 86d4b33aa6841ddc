// One call of a user's kernel or function, with every number evaluated.
#pragma once

#include "kernels/tolerance.cuh"
#include "model/data/element_type.h"
#include "model/device/launch_shape.h"
#include "model/result/outcome.h"
#include "model/user_code/program.h"

#include <memory>
#include <optional>

namespace culimit {

// Of `repeats`, in rows. It is prime, so rows that are a power of two apart always differ.
inline constexpr u64 kRowPeriod = 127;

enum class DataKind { random, repeats };

constexpr auto names_of(DataKind /*tag*/) {
    return std::to_array<std::string_view>({"random", "repeats"});
}

// What Python is given for a buffer.
enum class ArrayKind { dlpack, torch, cupy, jax, numpy };

constexpr auto names_of(ArrayKind /*tag*/) {
    return std::to_array<std::string_view>({"dlpack", "torch", "cupy", "jax", "numpy"});
}

// A buffer or a scalar. It is a whole parameter, or one member of it.
struct UserArgument {
    std::string name;
    // In the scenario, such as "args[0].struct[2]".
    std::string path;
    ElementType type = ElementType::f32;
    // A buffer that the function returns is in no parameter.
    std::optional<std::size_t> parameter;
    u64 offset_in_parameter = 0;
    // Of a scalar.
    u64 bits = 0;
    // The rest is of a buffer.
    std::optional<u64> count;
    std::vector<u64> shape;
    // The elements of its allocation that lie before it.
    u64 offset = 0;
    // Formulas in CUDA C++; either may be empty.
    std::string fill;
    std::string expect;
    std::optional<DataKind> data;
    double least = 0;
    double most = 0;
    // One of those that need no formula.
    std::optional<CheckKind> check;
    // False for a buffer that the call may change as it likes.
    bool checked = true;
    Tolerance tolerance;
    // Its rows repeat, but rightly change with their number.
    bool depends_on_size = false;

    bool has_formula() const { return !fill.empty() || !expect.empty(); }
    bool is_filled() const { return !fill.empty() || data; }
    bool is_output() const { return !expect.empty() || check; }
    // Such as one that is updated in place, or scratch memory that starts as zeros.
    bool is_read_and_changed() const {
        return is_filled() ? is_output() || !checked : !is_output();
    }
    bool is_held_against_small_run() const {
        return check == CheckKind::repeats && !depends_on_size;
    }
    bool is_tolerant() const {
        return tolerance.absolute != 0 || tolerance.relative != 0 || tolerance.equal_nan;
    }
    u64 row_length() const { return count.value_or(0) / shape.front(); }
    // What it takes of its parameter.
    u64 passed_bytes() const { return count ? sizeof(void*) : size_of(type); }

    static void fields(auto& self, auto&& visit) {
        visit("name", self.name);
        visit("path", self.path);
        visit("type", self.type);
        visit("parameter", self.parameter);
        visit("offset_in_parameter", self.offset_in_parameter);
        visit("bits", self.bits);
        visit("count", self.count);
        visit("shape", self.shape);
        visit("offset", self.offset);
        visit("fill", self.fill);
        visit("expect", self.expect);
        visit("data", self.data);
        visit("least", self.least);
        visit("most", self.most);
        visit("check", self.check);
        visit("checked", self.checked);
        visit("atol", self.tolerance.absolute);
        visit("rtol", self.tolerance.relative);
        visit("equal_nan", self.tolerance.equal_nan);
        visit("depends_on_size", self.depends_on_size);
    }
};

struct PassedParameter {
    u64 bytes = 0;
    u64 alignment = 1;
    // A struct, a vector type or an array.
    bool has_members = false;
    // Then the address of a copy on the host is passed.
    bool by_reference = false;

    static void fields(auto& self, auto&& visit) {
        visit("bytes", self.bytes);
        visit("alignment", self.alignment);
        visit("has_members", self.has_members);
        visit("by_reference", self.by_reference);
    }
};

// The first three hold a kernel, and the others a function of the host's.
enum class CodeKind { kernel_source, ptx, cubin, function_source, library, python };

constexpr auto names_of(CodeKind /*tag*/) {
    return std::to_array<std::string_view>(
        {"kernel_source", "ptx", "cubin", "function_source", "library", "python"});
}

// As a reference: the kernel under test itself, built without optimization.
inline constexpr std::string_view kUnoptimizedReference = "-O0";
// Its code, for a reproducer.
inline constexpr std::string_view kUnoptimizedFile = "unoptimized.cubin";

struct UserCall {
    CodeKind kind = CodeKind::kernel_source;
    // The path that the scenario gives, from that folder.
    std::string file;
    std::string folder;
    std::string entry;
    // The kernel or function that the check `reference` compares with.
    std::string reference;
    std::vector<UserArgument> arguments;
    std::vector<PassedParameter> parameters;
    // Those of the case's numbers that the formulas use: i64 or double.
    Named<Scalar> values;
    std::optional<Dim3> cluster;
    bool is_cooperative = false;
    std::optional<bool> shared_opt_in;
    // Whether the function returns an int that is 0 for success.
    bool returns_status = false;
    ArrayKind arrays = ArrayKind::dlpack;
    // Null in a worker, which is given compiled code. That of a binary has no files.
    std::shared_ptr<const Program> program;

    // An opt-in that the user's program lacks would hide the refusal that it gets.
    bool opts_in_for(u64 shared_bytes) const {
        return shared_opt_in.value_or(shared_bytes > 48 * kKiB);
    }
    bool is_own_reference() const { return reference == kUnoptimizedReference; }
    bool is_kernel() const { return kind <= CodeKind::cubin; }
    bool is_compiled() const {
        return kind == CodeKind::kernel_source || kind == CodeKind::function_source;
    }
    bool is_binary() const { return kind == CodeKind::cubin || kind == CodeKind::library; }
    std::string path() const { return file.starts_with('/') ? file : folder + "/" + file; }
    bool has_formulas() const { return std::ranges::any_of(arguments, &UserArgument::has_formula); }

    // Null for a buffer that is culimit's own.
    const UserArgument* buffer_named(std::string_view name) const {
        const auto found = std::ranges::find_if(
            arguments, [&](const UserArgument& one) { return one.count && one.name == name; });
        return found != arguments.end() ? &*found : nullptr;
    }

    static void fields(auto& self, auto&& visit) {
        visit("kind", self.kind);
        visit("file", self.file);
        visit("folder", self.folder);
        visit("entry", self.entry);
        visit("reference", self.reference);
        visit("arguments", self.arguments);
        visit("parameters", self.parameters);
        visit("values", self.values);
        visit("cluster", self.cluster);
        visit("is_cooperative", self.is_cooperative);
        visit("shared_opt_in", self.shared_opt_in);
        visit("returns_status", self.returns_status);
        visit("arrays", self.arrays);
    }
};

// Where a bundle has its main file.
inline std::string bundled_path(const UserCall& call) {
    return std::string(kSourceFolder) + (call.is_binary()
                                             ? call.file.substr(call.file.rfind('/') + 1)
                                             : call.program->files.front().path);
}

// A kernel or a function, as a worker loads it.
struct Callee {
    std::string symbol;
    // A cubin, PTX, a shared object that culimit built, or Python. A user's library has none.
    std::string code;
};

struct CallCode {
    Callee subject;
    Callee reference;
    // Empty where no buffer has a formula.
    std::string formulas;
};

} // namespace culimit
