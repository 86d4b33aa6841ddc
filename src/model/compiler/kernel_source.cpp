#include "model/compiler/kernel_source.h"

#include "model/compiler/evaluation.h"

namespace culimit::compiler {
namespace {

constexpr u64 kRowBytes = kThreads * sizeof(u64);

// The second exit of every loop. It hangs on a shift by `one`, so the compiler can neither count
// its turns nor join it to the first exit. It is taken in the 16th turn, which no right loop
// reaches.
constexpr std::string_view kCppFuel = "unsigned $r_fuel = 0xffff;";
constexpr std::string_view kCppSecondExit = "if (!($r_fuel >>= $1)) break;";
constexpr std::string_view kPtxFuel = ".reg .b32 $r_fuel; mov.b32 $r_fuel, 0xffff;";
constexpr std::string_view kPtxSecondExit =
    "shr.u32 $r_fuel, $r_fuel, $1; setp.eq.u32 $r_done, $r_fuel, 0; @$r_done bra $r_end;";

constexpr std::string_view kAccessors =
    "template <class T> __device__ T get(const char* at) { T value; memcpy(&value, "
    "__builtin_assume_aligned(at, sizeof value), sizeof value); return value; }\n"
    "template <class T> __device__ void put(char* at, T value) { "
    "memcpy(__builtin_assume_aligned(at, sizeof value), &value, sizeof value); }\n";

std::string register_of(const Type& type, std::string_view name) {
    return formatted(".reg .{} {};", &type == &kPred ? "pred" : formatted("b{}", type.bits), name);
}

std::string cpp_literal(i128 value, const Type& type) {
    value = type.wrap(value);
    const std::string text = literal_text(value, type);
    if (&type == &kF32 || &type == &kF64) {
        return formatted("{}({})", &type == &kF32 ? "__uint_as_float" : "__longlong_as_double",
                         text);
    }
    if (type.bits == 128 && text.starts_with("0x")) {
        return formatted("({})((unsigned __int128){:#x} << 64 | {:#x})", type.cpp,
                         static_cast<u64>(value >> 64), static_cast<u64>(value));
    }
    return &type == &kU32                     ? text + 'u'
           : &type != &kS32 || value < -1'000 ? formatted("({}){}", type.cpp, text)
           : value < 0                        ? '(' + text + ')'
                                              : text;
}

std::string ptx_literal(i128 value, const Type& type) {
    return &type == &kF32   ? formatted("0f{:08x}", value)
           : &type == &kF64 ? formatted("0d{:016x}", value)
                            : literal_text(value, type);
}

class KernelPrinter {
public:
    explicit KernelPrinter(const Program& program)
        : program_(program), is_ptx_(program.language == Language::ptx), layout_(program),
          blocks_(program.blocks()) {}

    std::vector<std::string> statement_lines() {
        for (at_ = 0; at_ < program_.statements.size(); ++at_) {
            print_statement();
        }
        return std::move(lines_);
    }

    std::string kernel(std::string_view name) {
        std::string parameters;
        std::string operands;
        for (const std::size_t at : layout_.parameters) {
            const Type& type = *program_.statements[at].operation->result;
            parameters += formatted(", {} p{}", type.cpp, layout_.places[at]);
            operands += formatted(", \"{}\"({}p{})",
                                  &type == &kF32   ? 'f'
                                  : &type == &kF64 ? 'd'
                                                   : "hhrrl"[type.bits / 16],
                                  &type == &kPred ? "(short)" : "", layout_.places[at]);
        }
        parameters += joined(std::vector<std::string>(layout_.fillers, ", char"), "");
        std::string text =
            formatted("extern \"C\" __global__ void {}(char* all, unsigned one{}) {{\n"
                      "    char* data = all + 8 * threadIdx.x;\n",
                      name, parameters);
        is_ptx_ ? declare_in_ptx() : declare_in_cpp();
        const std::vector<std::string> lines = statement_lines();
        if (!is_ptx_) {
            return text + "    " + joined(lines, "\n    ") + "\n}\n";
        }
        return formatted("{}    asm volatile(\"{{\\n\"\n        \"{}\\n\"\n        \"}}\" :: "
                         "\"l\"(data), \"r\"(one){} : \"memory\");\n}}\n",
                         text, joined(lines, "\\n\"\n        \""), operands);
    }

private:
    void declare_in_cpp() {
        if (program_.uses(Space::local)) {
            lines_.emplace_back("alignas(16) char own_local[32] = {};");
        }
        if (program_.uses(Space::shared)) {
            lines_.push_back(
                formatted("alignas(16) __shared__ char all_shared[{}];", kThreads * kOwnBytes));
            lines_.emplace_back("char* own_shared = all_shared + 32 * threadIdx.x;");
            lines_.emplace_back("memset(own_shared, 0, 32);");
        }
        if (program_.uses(Space::global)) {
            lines_.push_back(formatted("char* own_global = all + {} + 32 * threadIdx.x;",
                                       layout_.rows * kRowBytes));
        }
    }

    void declare_in_ptx() {
        const auto clear = [&](std::string_view space) {
            lines_.push_back(formatted("st.{0}.v2.b64 [own_{0}], {{0, 0}}; "
                                       "st.{0}.v2.b64 [own_{0} + 16], {{0, 0}};",
                                       space));
        };
        lines_.emplace_back(".reg .b64 data; cvta.to.global.u64 data, %0;");
        if (program_.uses(Space::local)) {
            lines_.emplace_back(".local .align 16 .b8 bytes[32]; .reg .b32 own_local; "
                                "mov.u32 own_local, bytes;");
            clear("local");
        }
        if (program_.uses(Space::shared)) {
            lines_.push_back(
                formatted(".shared .align 16 .b8 block[{}]; .reg .b32 all_shared, own_shared; "
                          "mov.u32 all_shared, block; mov.u32 own_shared, %%tid.x; "
                          "mad.lo.s32 own_shared, own_shared, 32, all_shared;",
                          kThreads * kOwnBytes));
            clear("shared");
        }
        if (program_.uses(Space::global)) {
            lines_.push_back(formatted(".reg .b32 tid; .reg .b64 own_global; mov.u32 tid, %%tid.x; "
                                       "mad.wide.u32 own_global, tid, 24, data; "
                                       "add.s64 own_global, own_global, {};",
                                       layout_.rows * kRowBytes));
        }
    }

    const Statement& statement() const { return program_.statements[at_]; }

    void print_statement() {
        const Operation& operation = *statement().operation;
        const bool is_loop = operation.form == Form::loop;
        std::string text = operation.spelling(program_.language);
        if (operation.form == Form::end) {
            const std::string& step = program_.statements[blocks_[at_].value()].operation->ptx_step;
            if (is_ptx_ && !step.empty()) {
                print(replaced(step, "$r", "$l"));
            }
            --depth_;
        }
        if (is_loop) {
            print(is_ptx_ ? kPtxFuel : kCppFuel);
        }
        if (is_ptx_) {
            text = (operation.has_value() ? register_of(*operation.result, "$r") + ' ' : "") +
                   moves_of_literals() + text;
        } else if (operation.has_value() && !is_loop) {
            text =
                formatted("{} $r{}", operation.result->cpp,
                          text.find("$r") == std::string::npos ? " = " + text + ';' : "; " + text);
        }
        print(text);
        depth_ += operation.opens_block() ? 1 : 0;
        if (is_loop) {
            print(is_ptx_ ? kPtxSecondExit : kCppSecondExit);
        }
    }

    bool needs_register(std::size_t position) const {
        const Operation& operation = *statement().operation;
        const Type& type = *operation.operands[position];
        return is_ptx_ && !statement().operands[position].from && !operation.is_given() &&
               (operation.needs_registers || operation.operands.size() == 1 ||
                (!type.is_integer() && &type != &kF32 && &type != &kF64));
    }

    std::string moves_of_literals() const {
        std::string text;
        for (std::size_t at = 0; at < statement().operands.size(); ++at) {
            const Type& type = *statement().operation->operands[at];
            if (const std::string name = formatted("$r_{}", at); needs_register(at)) {
                text += formatted("{} mov.{} {}, {}; ", register_of(type, name),
                                  &type == &kPred ? "pred" : formatted("b{}", type.bits), name,
                                  literal_text(statement().operands[at].literal, type));
            }
        }
        return text;
    }

    std::string operand(std::size_t position, bool as_unsigned) const {
        const auto& [from, literal] = statement().operands.at(position);
        const Type& declared = *statement().operation->operands[position];
        const Type& type = as_unsigned ? integer_type(declared.bits, false) : declared;
        if (!from) {
            return !is_ptx_                   ? cpp_literal(literal, type)
                   : needs_register(position) ? formatted("v{}_{}", at_, position)
                                              : ptx_literal(literal, type);
        }
        return is_ptx_ || program_.statements[*from].operation->result == &type
                   ? formatted("v{}", *from)
                   : formatted("({})v{}", type.cpp, *from);
    }

    std::string meaning_of(char key) const {
        std::optional<std::size_t> block = blocks_[at_];
        switch (key) {
        case 'r':
            return formatted("v{}", at_);
        case 'v':
            return formatted("v{}", statement().operands[0].from.value());
        case 'l':
            while (statement().form() == Form::loop_exit &&
                   program_.statements[block.value()].form() != Form::loop) {
                block = blocks_[*block];
            }
            return formatted("v{}", block.value());
        case 'k':
        case '1':
            return key == 'k' && !statement().operands[0].from ? "1" : is_ptx_ ? "%1" : "one";
        case '@':
            return statement().form() != Form::parameter
                       ? std::to_string(layout_.places[at_] * kRowBytes)
                   : is_ptx_ ? formatted("%{}", 2 + layout_.places[at_])
                             : formatted("p{}", layout_.places[at_]);
        default:
            return operand(static_cast<std::size_t>(std::tolower(key) - 'a'), key < 'a');
        }
    }

    void print(std::string_view spelling) {
        std::string& line = lines_.emplace_back(4 * depth_, ' ');
        for (std::size_t at = 0; at < spelling.size(); ++at) {
            spelling[at] == '$' ? line += meaning_of(spelling[++at]) : line += spelling[at];
        }
    }

    const Program& program_;
    bool is_ptx_;
    Layout layout_;
    std::vector<std::optional<std::size_t>> blocks_;
    std::vector<std::string> lines_;
    std::size_t at_ = 0;
    std::size_t depth_ = 0;
};

} // namespace

std::string kernel_name(std::size_t position) {
    return formatted("program_{}", position);
}

std::string unit_source(std::span<const Program> programs) {
    const bool has_accesses = std::ranges::any_of(programs, [](const Program& one) {
        return one.language == Language::cpp &&
               (one.uses(Space::local) || one.uses(Space::shared) || one.uses(Space::global));
    });
    std::string text(has_accesses ? kAccessors : "");
    for (std::size_t at = 0; at < programs.size(); ++at) {
        text += KernelPrinter(programs[at]).kernel(kernel_name(at));
    }
    return text;
}

std::vector<std::string> source_lines(const Program& program) {
    return KernelPrinter(program).statement_lines();
}

} // namespace culimit::compiler
