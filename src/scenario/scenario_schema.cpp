#include "scenario/scenario_schema.h"

#include "plan/outcome.h"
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
    "cases": {"type": "array", "minItems": 1, "items": {"$ref": "#/definitions/case"}}
  },
  "definitions": {
    "number": {"description": "A number, or an expression such as '2^32 + 1'.", "type": ["number", "string"]},
    "value": {"type": ["number", "string", "boolean"]},
    "values": {"type": ["number", "string", "boolean", "array"], "minItems": 1, "items": {"$ref": "#/definitions/value"}},
    "vars": {"type": "object", "additionalProperties": {"$ref": "#/definitions/value"}},
    "axis": {"anyOf": [
      {"$ref": "#/definitions/values"},
      {"type": "object", "required": ["around"], "additionalProperties": false,
       "properties": {"around": {"$ref": "#/definitions/values"}}},
      {"type": "object", "required": ["from", "to"], "maxProperties": 3,
       "propertyNames": {"enum": ["from", "to", "step", "factor"]}, "additionalProperties": {"$ref": "#/definitions/number"}}]},
    "outcome": {},
    "expectation": {"anyOf": [
      {"$ref": "#/definitions/outcome"},
      {"type": "object", "required": ["outcome"], "additionalProperties": false, "properties": {
        "outcome": {"anyOf": [{"$ref": "#/definitions/outcome"}, {"type": "array", "items": {"$ref": "#/definitions/outcome"}}]},
        "first_bad": {"$ref": "#/definitions/number"},
        "error": {"type": ["string", "array"], "items": {"type": "string"}}}}]},
    "case": {"type": "object", "required": ["probe"], "additionalProperties": false, "properties": {
      "name": {"type": "string"}, "description": {"type": "string"}, "probe": {}, "params": {"type": "object"},
      "vars": {"$ref": "#/definitions/vars"},
      "sweep": {"type": "object", "additionalProperties": {"$ref": "#/definitions/axis"}},
      "where": {"$ref": "#/definitions/value"},
      "search": {"type": "object", "minProperties": 1, "maxProperties": 1, "additionalProperties": {
        "type": "object", "required": ["from", "to"], "maxProperties": 2, "additionalProperties": {"$ref": "#/definitions/number"}}},
      "expect": {"anyOf": [{"$ref": "#/definitions/expectation"}, {"type": "array", "minItems": 1, "items": {"$ref": "#/definitions/expectation"}}]},
      "guard": {}, "timeout": {"$ref": "#/definitions/number"},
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
        } else {
            property["type"] = Json::array(
                {parameter.kind == ParameterKind::flag ? "boolean" : "number", "string"});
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
    Json& entry = schema["definitions"]["case"];
    entry["properties"]["probe"]["enum"] = names_of_each(all_probes());
    entry["properties"]["guard"]["enum"] = all_names<Guard>();
    for (const Probe& probe : all_probes()) {
        Json rule;
        rule["if"]["properties"]["probe"]["const"] = probe.name;
        rule["then"]["properties"]["params"] = params_schema(probe);
        entry["allOf"].push_back(std::move(rule));
    }
    return dump(schema, 2) + '\n';
}

} // namespace culimit
