#include "scenario/user_code/argument_reader.h"

#include "model/data/type_names.h"
#include "model/user_code/signature.h"
#include "scenario/setting_reader.h"

#include <bit>

namespace culimit {
namespace {

constexpr std::size_t kMostArguments = 1024;
constexpr std::size_t kMostAxes = 8;
constexpr i64 kLargestAlignment = 128;

// A plain type has one lane.
VectorType read_type(const JsonNode& node) {
    const std::string name = trimmed(node.string());
    return node.place.blame([&] {
        const std::optional<VectorType> vector = vector_type_named(lowered(name));
        const std::vector<std::string_view> plain = plain_type_names();
        return vector ? *vector
                      : VectorType{parse_name<ElementType>("type",
                                                           plain[choose_word("type", name, plain)]),
                                   1};
    });
}

bool read_flag(const JsonNode* node, bool by_default) {
    return node != nullptr ? node->flag() : by_default;
}

std::string read_formula(const JsonNode* node) {
    std::string formula = node != nullptr ? trimmed(node->scalar()) : "";
    if (node != nullptr && (formula.empty() || formula.size() > kLongestExpression)) {
        node->place.fail(formatted("a formula has 1 to {} characters", kLongestExpression));
    }
    return formula;
}

bool divides(const Expression& expression) {
    return expression.symbol == "/" ||
           std::any_of(expression.operands.begin(), expression.operands.end(), divides);
}

// 1 / n would silently be 0.
Setting read_real(const JsonNode& node) {
    Setting setting = read_setting(node);
    if (divides(setting.expression())) {
        node.place.fail("'/' rounds down in a scenario; for a fraction write 0.25 or n^-1, and for "
                        "a whole quotient make it a var");
    }
    return setting;
}

Setting read_value(const JsonNode& node, ElementType type) {
    return is_floating(type) ? read_real(node) : read_setting(node);
}

void read_check(const JsonNode* node, UserArgument& buffer) {
    if (node == nullptr) {
        return;
    }
    const std::vector<std::string_view> words{"true", "false", "written", "repeats", "reference"};
    const std::string_view word =
        node->place.blame([&] { return words[choose("check", node->scalar(), words)]; });
    buffer.checked = word != "false";
    if (word != "true" && word != "false") {
        buffer.check = parse_name<CheckKind>("check", word);
    }
}

std::vector<Setting> read_shape(const JsonNode& buffer) {
    const JsonNode* const shape = buffer.find("shape");
    if ((shape != nullptr) == (buffer.find("count") != nullptr)) {
        buffer.place.fail("a buffer has either a 'count' or a 'shape'");
    }
    if (shape == nullptr) {
        return {read_setting(buffer.require("count"))};
    }
    std::vector<Setting> axes;
    for (const JsonNode* const axis : shape->one_or_many()) {
        axes.push_back(read_setting(*axis));
    }
    if (axes.size() > kMostAxes) {
        shape->place.fail(formatted("a shape has up to {} axes", kMostAxes));
    }
    return axes;
}

void read_data(const JsonNode& node, ArgumentSpec& buffer) {
    if (const JsonNode* const data = node.find("data")) {
        buffer.fixed.data =
            data->place.blame([&] { return parse_name<DataKind>("data", data->string()); });
    }
    if (const JsonNode* const range = node.find("range")) {
        if (!buffer.fixed.data || range->one_or_many().size() != 2) {
            range->place.fail("a range is [LEAST, MOST], and goes with 'data'");
        }
        for (const JsonNode& end : range->children) {
            buffer.range.push_back(read_value(end, buffer.fixed.type));
        }
    }
}

// Each is a mistake where its condition holds.
void require_sense(const ArgumentSpec& spec, const UserCall& call) {
    const UserArgument& buffer = spec.fixed;
    const bool is_returned = !buffer.parameter;
    const bool is_compared = buffer.is_output() && buffer.check != CheckKind::written;
    for (const auto& [holds, mistake] : std::initializer_list<std::pair<bool, const char*>>{
             {!is_compared && (spec.atol || spec.rtol || buffer.is_tolerant()),
              "'atol', 'rtol' and 'equal_nan' apply to an 'expect', or to the checks 'repeats' and "
              "'reference', and there is none"},
             {!buffer.expect.empty() && (!buffer.checked || buffer.check),
              "give 'expect' or another 'check', not both"},
             {buffer.data && buffer.has_formula(),
              "'data' is for a buffer with no formula; beside an 'expect', use 'fill'"},
             {buffer.check == CheckKind::written && (buffer.is_filled() || is_returned),
              "the check 'written' needs a buffer that culimit poisons, so one that is neither "
              "filled nor returned"},
             {buffer.check == CheckKind::reference && call.reference.empty(),
              "the check 'reference' needs a 'reference' in the params"},
             {buffer.depends_on_size && buffer.check != CheckKind::repeats,
              "'depends_on_size' is only for the check 'repeats'"},
             {is_returned && call.kind != CodeKind::python, "only Python can return a buffer"},
             {is_returned && (buffer.is_filled() || spec.offset),
              "a returned buffer has no 'fill', 'data' or 'offset'"},
             {is_returned && buffer.checked && !buffer.is_output(),
              "a returned buffer needs a 'check' or an 'expect'"}}) {
        if (holds) {
            spec.place.fail(mistake);
        }
    }
}

class ArgumentReader {
public:
    explicit ArgumentReader(CallSpec& call) : call_(call), leaves_(call.arguments) {}

    void read_parameter(const JsonNode& node, std::size_t position) {
        PassedParameter passed =
            read(node, formatted("args[{}]", position), formatted("arg{}", position));
        passed.by_reference = read_flag(node.find("by_reference"), false);
        if (passed.by_reference && call_.fixed.is_kernel()) {
            node.place.fail("a kernel cannot take a reference to the host's memory");
        }
        if ((passed.has_members || passed.by_reference) && call_.fixed.kind == CodeKind::python) {
            node.place.fail("Python is given only buffers and plain numbers");
        }
        if (leaves_.back().fixed.parameter) {
            call_.fixed.parameters.push_back(passed);
            call_.parameter_places.push_back(node.place);
        }
    }

private:
    // It adds the buffers and scalars of a parameter or a member, as if that began at offset 0.
    PassedParameter read(const JsonNode& node, const std::string& path, std::string name) {
        const std::array kinds{"buffer", "scalar", "struct", "stream"};
        const auto is_given = [&](const char* key) { return node.find(key) != nullptr; };
        if (std::ranges::count_if(kinds, is_given) != 1) {
            node.place.fail(R"(an argument has either "buffer": TYPE or "scalar": TYPE, or else )"
                            R"("struct": [...] or "stream": true)");
        }
        if (const JsonNode* const given = node.find("name")) {
            name = trimmed(given->string());
        }
        const UserArgument leaf{
            .name = name, .path = path, .parameter = call_.fixed.parameters.size()};
        PassedParameter passed = is_given("buffer")   ? read_buffer(node, leaf)
                                 : is_given("scalar") ? read_scalar(node, leaf)
                                 : is_given("stream") ? read_stream(node, leaf)
                                                      : read_struct(node, leaf);
        if (const JsonNode* const align = node.find("align")) {
            const i64 bytes = plain_integer(read_setting(*align).written).value_or(0);
            if (bytes < 1 || bytes > kLargestAlignment ||
                !std::has_single_bit(static_cast<u64>(bytes))) {
                align->place.fail(
                    formatted("an alignment is a power of two up to {}", kLargestAlignment));
            }
            passed.alignment = static_cast<u64>(bytes);
        }
        passed.bytes = is_given("struct") ? round_up(passed.bytes, passed.alignment) : passed.bytes;
        return passed;
    }

    ArgumentSpec& add(const JsonNode& node, UserArgument leaf) {
        if (leaves_.size() == kMostArguments) {
            node.place.fail(
                formatted("there are more than {} buffers and scalars", kMostArguments));
        }
        return leaves_.emplace_back(ArgumentSpec{node.place, std::move(leaf)});
    }

    PassedParameter read_struct(const JsonNode& node, const UserArgument& whole) {
        node.allow_only({"name", "struct", "align", "by_reference"});
        PassedParameter passed{.has_members = true};
        std::size_t position = 0;
        for (const JsonNode* const item : node.require("struct").one_or_many()) {
            if (item->find("by_reference") != nullptr) {
                item->place.fail("only a whole argument can be passed by reference");
            }
            const std::size_t first = leaves_.size();
            const PassedParameter member =
                read(*item, formatted("{}.struct[{}]", whole.path, position),
                     formatted("{}_{}", whole.name, position));
            const u64 start = round_up(passed.bytes, member.alignment);
            for (ArgumentSpec& leaf : std::span(leaves_).subspan(first)) {
                leaf.fixed.offset_in_parameter += start;
            }
            passed.bytes = start + member.bytes;
            passed.alignment = std::max(passed.alignment, member.alignment);
            ++position;
        }
        return passed;
    }

    // All work is queued on the default stream, whose handle is null.
    PassedParameter read_stream(const JsonNode& node, UserArgument leaf) {
        node.allow_only({"name", "stream"});
        if (!read_flag(node.find("stream"), true)) {
            node.place.fail("where there is no stream, leave the argument out");
        }
        leaf.type = ElementType::uint64;
        add(node, std::move(leaf)).value = make_setting(node.place, "0");
        return {sizeof(void*), sizeof(void*)};
    }

    // A list of values is an array, or the lanes of a vector type. One value serves all lanes.
    PassedParameter read_scalar(const JsonNode& node, UserArgument leaf) {
        node.allow_only({"name", "scalar", "value", "align", "by_reference"});
        const VectorType type = read_type(node.require("scalar"));
        const JsonNode& value = node.require("value");
        std::vector<const JsonNode*> values = value.one_or_many();
        if (values.size() == 1) {
            values.resize(type.lanes, values.front());
        } else if (values.size() % type.lanes != 0) {
            value.place.fail(formatted(
                "the type has {} parts; give one value for all, or one for each", type.lanes));
        }
        leaf.type = type.part;
        for (const JsonNode* const one : values) {
            add(node, leaf).value = read_value(*one, type.part);
            leaf.offset_in_parameter += size_of(type.part);
        }
        return {leaf.offset_in_parameter, type.alignment(), values.size() > 1};
    }

    PassedParameter read_buffer(const JsonNode& node, UserArgument leaf) {
        node.allow_only({"name", "buffer", "count", "shape", "offset", "fill", "expect", "data",
                         "range", "atol", "rtol", "equal_nan", "check", "returned",
                         "depends_on_size"});
        if (!is_name(leaf.name)) {
            node.place.fail(
                "a buffer's name is made of letters, digits and _, and is not a reserved word");
        }
        const VectorType type = read_type(node.require("buffer"));
        leaf.type = type.part;
        leaf.fill = read_formula(node.find("fill"));
        leaf.expect = read_formula(node.find("expect"));
        leaf.tolerance.equal_nan = read_flag(node.find("equal_nan"), false);
        leaf.depends_on_size = read_flag(node.find("depends_on_size"), false);
        read_check(node.find("check"), leaf);
        if (read_flag(node.find("returned"), false)) {
            leaf.parameter.reset();
        }
        ArgumentSpec& buffer = add(node, std::move(leaf));
        buffer.shape = read_shape(node);
        buffer.lanes = type.lanes;
        read_data(node, buffer);
        if (const JsonNode* const offset = node.find("offset")) {
            buffer.offset = read_setting(*offset);
        }
        for (const auto& [key, setting] :
             {std::pair("atol", &buffer.atol), std::pair("rtol", &buffer.rtol)}) {
            if (const JsonNode* const given = node.find(key)) {
                *setting = read_real(*given);
            }
        }
        require_sense(buffer, call_.fixed);
        return {sizeof(void*), sizeof(void*)};
    }

    CallSpec& call_;
    std::vector<ArgumentSpec>& leaves_;
};

} // namespace

void read_arguments(const JsonNode& node, CallSpec& call) {
    if (node.kind != JsonNode::Kind::list) {
        node.place.fail("expected a list of arguments");
    }
    ArgumentReader reader(call);
    for (std::size_t position = 0; position < node.children.size(); ++position) {
        reader.read_parameter(node.children[position], position);
    }
}

} // namespace culimit
