#include "program.h"

#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

std::string schema_errors(const json& document, const std::string& schema_file) {
    using Adapter = valijson::adapters::NlohmannJsonAdapter;
    const json source = json::parse(culimit::read_file("schemas/" + schema_file, culimit::kMiB));
    valijson::Schema schema;
    valijson::SchemaParser().populateSchema(Adapter(source), schema);
    valijson::ValidationResults results;
    if (valijson::Validator().validate(schema, Adapter(document), &results)) {
        return {};
    }
    std::string text = "invalid\n";
    for (const auto& error : results) {
        for (const std::string& part : error.context) {
            text += part;
        }
        text += ": " + error.description + "\n";
    }
    return text;
}
