#include "scenario/user_code/starting_operators.h"

#include "support/json.h"

namespace culimit {
namespace {

// JSON's strings are Python's too.
std::string python_string(const std::string& text) {
    return dump(Json(text));
}

std::string import_of_subject(const std::string& path, bool is_in_package) {
    const std::string stem = path.substr(0, path.size() - std::string_view(".py").size());
    if (is_named_like(stem, "[a-z_][a-z0-9_]*") && path.ends_with(".py")) {
        return formatted("import culimit\n\n{}import {} as subject\n",
                         is_in_package ? "from . " : "", stem);
    }
    return formatted(R"(import pathlib
import runpy
import sys
import types

import culimit

FILE = pathlib.Path(__file__).parent / {}
sys.path.append(str(FILE.parent))
subject = types.SimpleNamespace(**runpy.run_path(str(FILE)))
)",
                     python_string(path));
}

class OperatorGuess {
public:
    OperatorGuess(const CalleeOutline& callee, const GivenShapes& shapes)
        : callee_(callee), shapes_(shapes) {
        const std::vector<std::string>* const common = find_named(shapes, "");
        axes_ = common != nullptr ? *common : std::vector<std::string>{"N", "C"};
        // The first axis is the one that grows.
        axes_.front() = is_named_like(axes_.front(), "[a-z_]\\w*") ? axes_.front() : "N";
    }

    std::string text() {
        std::vector<std::string> arguments;
        arguments.reserve(callee_.parameters.size());
        for (const ParameterOutline& parameter : callee_.parameters) {
            arguments.push_back(parameter.kind == ParameterOutline::Kind::pointer
                                    ? array_for(parameter)
                                    : number_for(parameter));
        }
        std::string options;
        for (const auto& [name, input] : inputs_) {
            options += formatted("    {}=culimit.{},\n", name, input);
        }
        for (const auto& [name, value] : shapes_) {
            if (contains(axes_, name) && value.size() == 1 &&
                is_named_like(value.front(), "\\d+")) {
                sizes_.push_back(formatted("{}: [{}]", python_string(name), value.front()));
            }
        }
        options += sizes_.empty() ? "" : formatted("    sizes={{{}}},\n", joined(sizes_, ", "));
        options += contains(std::array{ArrayKind::torch, ArrayKind::dlpack}, callee_.library)
                       ? ""
                       : formatted("    arrays=\"{}\",\n", name_of(callee_.library));
        std::vector<std::string> names;
        std::ranges::transform(inputs_, std::back_inserter(names),
                               [](const auto& one) { return one.first; });
        return formatted(
            "\n\n@culimit.operator(\n{0})\ndef {1}({2}):\n    return subject.{1}({3})\n", options,
            callee_.entry, joined(names, ", "), joined(arguments, ", "));
    }

private:
    std::string input(const std::string& name, std::string declaration) {
        // Those are options of the decorator.
        const std::string free =
            name +
            (is_named_like(name, "backward|sizes|arrays|types|most_elements|subject") ? "_" : "");
        entry_named(inputs_, free) = std::move(declaration);
        return free;
    }

    std::string array_for(const ParameterOutline& parameter) {
        const std::vector<std::string>* const given = find_named(shapes_, parameter.name);
        const bool is_index =
            is_named_like(parameter.name, "labels?|targets?|ids|idx|ind(ex|ices)");
        const bool is_weight = is_named_like(parameter.name, "w|weight|bias|gamma");
        const std::string axes = python_string(given != nullptr ? joined(*given, " ")
                                               : is_index       ? axes_.front()
                                               : is_weight      ? axes_.back()
                                                                : joined(axes_, " "));
        return input(parameter.name,
                     is_index && is_named_like(axes_.back(), "[a-z_]\\w*")
                         ? formatted("indices({}, below={})", axes, python_string(axes_.back()))
                         : formatted("tensor({}{})", axes,
                                     parameter.is_written || !callee_.returns_array
                                         ? ", in_place=True"
                                         : ""));
    }

    std::string size_of_axis(const std::string& axis) {
        return is_named_like(axis, "[a-z_]\\w*")
                   ? input(axis + "_length", formatted("size({})", python_string(axis)))
                   : formatted("int({})", python_string(axis));
    }

    std::string number_for(const ParameterOutline& parameter) {
        const std::string& name = parameter.name;
        if (parameter.kind != ParameterOutline::Kind::number) {
            return parameter.kind == ParameterOutline::Kind::flag ? "False" : "0";
        }
        if (is_floating(parameter.type.value().part)) {
            return is_named_like(name, "eps.*") ? "1e-5" : "0.375";
        }
        if (contains(axes_, name) || is_named_like(name, "m|.*rows|.*cols|.*stride")) {
            return size_of_axis(contains(axes_, name)             ? name
                                : is_named_like(name, "m|.*rows") ? axes_.front()
                                                                  : axes_.back());
        }
        std::vector<std::string> factors;
        if (is_named_like(name, "n|.*(numel|count|elements)|size")) {
            std::ranges::transform(axes_, std::back_inserter(factors),
                                   [&](const std::string& axis) { return size_of_axis(axis); });
        }
        return factors.empty() ? "1" : joined(factors, " * ");
    }

    const CalleeOutline& callee_;
    const GivenShapes& shapes_;
    std::vector<std::string> axes_;
    Named<std::string> inputs_;
    std::vector<std::string> sizes_;
};

} // namespace

std::string starting_operators(const StartingFile& file, bool is_in_package,
                               const std::vector<CalleeOutline>& callees,
                               std::vector<std::string>& notes) {
    std::string operators;
    for (const CalleeOutline& callee : callees) {
        if (std::ranges::any_of(callee.parameters, &ParameterOutline::holds_pointer)) {
            operators += OperatorGuess(callee, file.shapes).text();
        } else {
            notes.push_back(formatted("Left out {}: it takes no array.", callee.entry));
        }
    }
    if (operators.empty()) {
        throw InputError(formatted("{}: it has no function that takes an array", file.path));
    }
    return formatted(
        R"("""Operators for culimit hunt. Their inputs are guesses from the signatures, so correct them.

Add backward=True where a function has gradients, and sizes= where an axis has only some lengths.
"""

{}{})",
        import_of_subject(file.path, is_in_package), operators);
}

} // namespace culimit
