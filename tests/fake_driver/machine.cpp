#include "machine.h"

#include "support/environment_variable.h"

#include <rapidjson/document.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

namespace fake {
namespace {

const rapidjson::Document& description() {
    static const rapidjson::Document document = [] {
        const std::string named = culimit::environment_variable("FAKE_MACHINE");
        std::ostringstream text;
        text << std::ifstream(named.empty() ? PLAIN_MACHINE : named).rdbuf();
        rapidjson::Document parsed;
        if (parsed.Parse(text.str().c_str()).HasParseError()) {
            std::abort();
        }
        return parsed;
    }();
    return document;
}

const rapidjson::Value* member_of(const rapidjson::Value* object, const char* key) {
    return object != nullptr && object->HasMember(key) ? &(*object)[key] : nullptr;
}

std::string mark_of(int index) {
    const std::string mark = culimit::environment_variable("FAKE_NVML_MARK");
    return index == 0 || mark.empty() ? mark : mark + std::to_string(index);
}

const rapidjson::Value* value_of(int index, const char* key) {
    const rapidjson::Value* later = member_of(&description(), "later");
    later = later != nullptr && access(mark_of(index).c_str(), F_OK) == 0 ? later : nullptr;
    for (const rapidjson::Value* const layer :
         {later, static_cast<const rapidjson::Value*>(&description())}) {
        const auto* const own = member_of(member_of(layer, "each"), std::to_string(index).c_str());
        for (const rapidjson::Value* const object : {own, layer}) {
            if (const rapidjson::Value* const value = member_of(object, key)) {
                return value->IsNull() ? nullptr : value;
            }
        }
    }
    return nullptr;
}

} // namespace

std::optional<double> Gpu::number(const char* key) const {
    const rapidjson::Value* const value = value_of(index, key);
    if (value == nullptr) {
        return std::nullopt;
    }
    return value->IsBool() ? static_cast<double>(value->GetBool()) : value->GetDouble();
}

std::optional<std::string> Gpu::text(const char* key) const {
    const rapidjson::Value* const value = value_of(index, key);
    return value != nullptr ? std::optional<std::string>(value->GetString()) : std::nullopt;
}

void Gpu::mark() const {
    const std::ofstream file(mark_of(index));
}

int gpu_count() {
    const std::string count = culimit::environment_variable("FAKE_DEVICES");
    return count.empty() ? static_cast<int>(Gpu{0}.whole("gpus")) : std::stoi(count);
}

void wake_gpus() {
    sleep(static_cast<unsigned>(Gpu{0}.whole("start_seconds")));
}

} // namespace fake
