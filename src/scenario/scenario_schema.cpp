#include "scenario/scenario_schema.h"

#include "model/result/outcome.h"
#include "probes/probe.h"
#include "support/json.h"

namespace culimit {
namespace {

constexpr std::string_view kFrame = R"({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "culimit scenario",
  "description": "Printed by 'culimit list --schema'. 'culimit check' finds the mistakes that a schema cannot.",
  "type": "object", "required": ["cases"], "additionalProperties": false,
  "properties": {
    "$schema": {"type": "string"}, "name": {"type": "string"}, "description": {"type": "string"},
    "tags": {"type": ["string", "array"], "items": {"type": "string"}},
    "vars": {"$ref": "#/definitions/vars"},
    "include": {"description": "Files of lists, as paths from the scenario's folder.", "type": ["string", "array"], "items": {"type": "string"}},
    "lists": {"type": "object", "additionalProperties": {"$ref": "#/definitions/values"}},
    "cases": {"type": "array", "minItems": 1, "items": {"$ref": "#/definitions/case"}}
  },
  "definitions": {
    "number": {"description": "A number, or an expression such as '2^32 + 1'.", "type": ["number", "string"]},
    "value": {"type": ["number", "string", "boolean"]},
    "item": {"anyOf": [{"$ref": "#/definitions/value"},
      {"type": "object", "required": ["list"], "additionalProperties": false, "properties": {"list": {"type": "string"}}}]},
    "values": {"anyOf": [{"$ref": "#/definitions/item"}, {"type": "array", "minItems": 1, "items": {"$ref": "#/definitions/item"}}]},
    "vars": {"type": "object", "additionalProperties": {"$ref": "#/definitions/value"}},
    "axis": {"anyOf": [
      {"$ref": "#/definitions/values"},
      {"type": "object", "required": ["around"], "additionalProperties": false,
       "properties": {"around": {"$ref": "#/definitions/values"}}},
      {"type": "object", "required": ["from", "to"], "maxProperties": 3,
       "propertyNames": {"enum": ["from", "to", "step", "factor"]}, "additionalProperties": {"$ref": "#/definitions/number"}}]},
    "options": {"type": ["string", "array"], "items": {"type": "string"}},
    "type": {"anyOf": [{}, {"description": "A vector type, such as float4.", "type": "string", "pattern": "^[_a-z]+(16)?[1-4]$"}]},
    "numbers": {"type": ["number", "string", "array"], "items": {"$ref": "#/definitions/number"}},
    "cluster": {"$ref": "#/definitions/numbers"},
    "args": {"type": "array", "items": {"anyOf": [
      {"type": "object", "required": ["scalar", "value"], "additionalProperties": false, "properties": {
        "name": {"type": "string"}, "scalar": {"$ref": "#/definitions/type"},
        "value": {"type": ["number", "string", "boolean", "array"], "items": {"$ref": "#/definitions/value"}},
        "align": {"type": "integer"}, "by_reference": {"type": "boolean"}}},
      {"type": "object", "required": ["struct"], "additionalProperties": false, "properties": {
        "name": {"type": "string"}, "struct": {"$ref": "#/definitions/args"},
        "align": {"type": "integer"}, "by_reference": {"type": "boolean"}}},
      {"type": "object", "required": ["stream"], "additionalProperties": false, "properties": {
        "name": {"type": "string"}, "stream": {"const": true}}},
      {"type": "object", "required": ["buffer"], "oneOf": [{"required": ["count"]}, {"required": ["shape"]}],
       "additionalProperties": false, "properties": {
        "name": {"type": "string"}, "buffer": {"$ref": "#/definitions/type"}, "count": {"$ref": "#/definitions/number"},
        "shape": {"$ref": "#/definitions/numbers"}, "offset": {"$ref": "#/definitions/number"},
        "fill": {"description": "CUDA C++, of i, the vars, hash(i) and NAME(j).", "type": ["number", "string"]},
        "expect": {"description": "CUDA C++, of i, the vars and NAME(j).", "type": ["number", "string"]},
        "data": {"enum": ["random", "repeats"]}, "range": {"$ref": "#/definitions/numbers"},
        "atol": {"$ref": "#/definitions/number"}, "rtol": {"$ref": "#/definitions/number"},
        "equal_nan": {"type": "boolean"}, "returned": {"type": "boolean"}, "depends_on_size": {"type": "boolean"},
        "check": {"enum": [true, false, "written", "repeats", "reference"]}}}]}},
    "outcome": {},
    "expectation": {"anyOf": [
      {"anyOf": [{"$ref": "#/definitions/outcome"}, {"enum": ["supported", "unsupported"]}]},
      {"type": "object", "required": ["outcome"], "additionalProperties": false, "properties": {
        "outcome": {"anyOf": [{"$ref": "#/definitions/outcome"}, {"type": "array", "items": {"$ref": "#/definitions/outcome"}}]},
        "first_bad": {"$ref": "#/definitions/number"}, "diagnosis": {}, "supported": {"type": "boolean"},
        "error": {"type": ["string", "array"], "items": {"type": "string"}}}}]},
    "case": {"type": "object", "required": ["probe"], "additionalProperties": false, "properties": {
      "name": {"type": "string"}, "description": {"type": "string"}, "probe": {}, "params": {"type": "object"},
      "vars": {"$ref": "#/definitions/vars"},
      "sweep": {"type": "object", "additionalProperties": {"$ref": "#/definitions/axis"}},
      "guesses": {"description": "What culimit init was not sure of.", "type": "array", "items": {"type": "string"}},
      "where": {"$ref": "#/definitions/value"},
      "search": {"type": "object", "minProperties": 1, "maxProperties": 1, "additionalProperties": {
        "type": "object", "required": ["from", "to"], "maxProperties": 2, "additionalProperties": {"$ref": "#/definitions/number"}}},
      "expect": {"anyOf": [{"$ref": "#/definitions/expectation"}, {"type": "array", "minItems": 1, "items": {"$ref": "#/definitions/expectation"}}]},
      "guard": {}, "may_fault": {"type": "boolean"}, "data_seed": {"type": ["string", "integer"]},
      "timeout": {"$ref": "#/definitions/number"}, "weight": {"$ref": "#/definitions/number"},
      "inject": {"anyOf": [{"enum": ["crash", "hang"]},
        {"type": "object", "required": ["corrupt"], "maxProperties": 1, "additionalProperties": {"$ref": "#/definitions/number"}}]}}}
  }
})";

Json params_schema(const Probe& probe) {
    Json schema{{"description", probe.summary}, {"additionalProperties", false}};
    for (const Parameter& parameter : probe.parameters) {
        Json& property =
            schema["properties"][std::string(parameter.name)] = {{"description", parameter.help}};
        if (parameter.kind == ParameterKind::choice) {
            property["enum"] = parameter.choices;
        } else if (parameter.kind == ParameterKind::list) {
            property["$ref"] = formatted("#/definitions/{}", parameter.name);
        } else if (parameter.kind == ParameterKind::text) {
            property["type"] = "string";
        } else {
            property["type"] = Json::array(
                {parameter.kind == ParameterKind::flag ? "boolean" : "number", "string"});
            if (probe.find(formatted("{}_y", parameter.name)) != nullptr) {
                property["type"].push_back("array");
            }
        }
    }
    return schema;
}

} // namespace

std::string scenario_schema() {
    Json schema = Json::parse(kFrame);
    std::vector<std::string_view> outcomes = all_names<Outcome>();
    std::erase(outcomes, name_of(Outcome::not_run));
    schema["definitions"]["outcome"]["enum"] = outcomes;
    schema["definitions"]["expectation"]["anyOf"][1]["properties"]["diagnosis"]["enum"] =
        all_names<Cause>();
    schema["definitions"]["type"]["anyOf"][0]["enum"] = plain_type_names();
    Json& entry = schema["definitions"]["case"];
    entry["properties"]["probe"]["enum"] = names_of_each(all_probes());
    entry["properties"]["guard"]["enum"] = all_names<Guard>();
    // One line for each probe keeps the file short.
    constexpr std::string_view kPlaceOfRules = "the rules";
    entry["allOf"].push_back(kPlaceOfRules);
    std::vector<std::string> rules;
    for (const Probe& probe : all_probes()) {
        Json rule;
        rule["if"]["properties"]["probe"]["const"] = probe.name;
        rule["then"]["properties"]["params"] = params_schema(probe);
        rules.push_back(dump(rule, -1));
    }
    return replaced(dump(schema, 2), formatted("\"{}\"", kPlaceOfRules),
                    joined(rules, ",\n        ")) +
           '\n';
}

} // namespace culimit
