#include "output/terminal/result_text.h"

#include "model/compiler/steps.h"
#include "scenario/defaults.h"

namespace culimit {
namespace {

// Most calls of a routine, and most launches of a user's kernel, leave most at their defaults.
Named<Scalar> telling_params(const Result& result) {
    Named<Scalar> params =
        without_defaults(result.probe, without_vars(result.probe, result.params));
    std::erase_if(params, [&](const auto& param) {
        const Parameter* const parameter =
            runs_users_code(result.probe) ? find_probe(result.probe).find(param.first) : nullptr;
        return parameter != nullptr && parameter->default_value == scalar_text(param.second);
    });
    return params;
}

} // namespace

std::string describe(const Summary& counts) {
    std::vector<std::string> parts;
    for (const auto& [count, words] :
         {std::pair(counts.pass, "passed"), std::pair(counts.fail, "failed"),
          std::pair(counts.known, counts.known == 1 ? "known fault" : "known faults"),
          std::pair(counts.error, counts.error == 1 ? "error" : "errors"),
          std::pair(counts.skip, "skipped")}) {
        if (count != 0) {
            parts.push_back(formatted("{} {}", with_commas(count), words));
        }
    }
    return parts.empty() ? "no cases" : joined(parts, ", ");
}

std::string describe(const DeviceFacts& device) {
    if (device.kind == DeviceKind::host) {
        return formatted("the host device ({}, {})", counted(device.multiprocessors, "CPU"),
                         human_bytes(device.total_memory));
    }
    return formatted("{} (sm_{}{}, {})", device.name, device.compute_major.value_or(0),
                     device.compute_minor.value_or(0), human_bytes(device.total_memory));
}

std::string describe(const DriverInfo& driver) {
    return formatted("driver {}{}for CUDA {}", driver.version, driver.version.empty() ? "" : " ",
                     driver.cuda_version);
}

std::string describe(const ToolkitInfo& toolkit) {
    const std::string code =
        toolkit.kernels == KernelSource::embedded ? "embedded fatbin" : toolkit.code;
    return formatted("kernels by {}{}", toolkit.compiler, code.empty() ? "" : " (" + code + ")");
}

std::string describe_libraries(const ToolkitInfo& toolkit) {
    std::vector<std::string> parts;
    for (const auto& [name, component] : toolkit.components) {
        if (name != "nvrtc") {
            parts.push_back(formatted(
                "{} {}", name, component.error.empty() ? component.version : "cannot be loaded"));
        }
    }
    return joined(parts, ", ");
}

std::vector<std::string> known_fault_lines(const std::vector<KnownFaultCount>& fault_counts,
                                           bool reproduced) {
    std::vector<std::string> lines;
    for (const KnownFaultCount& fault_count : fault_counts) {
        if (reproduced && fault_count.reproduced != 0) {
            lines.push_back(
                formatted("{}, in {}", fault_count.name, counted(fault_count.reproduced, "case")));
            lines.insert(lines.end(), fault_count.note.empty() ? 0 : 1, "  " + fault_count.note);
        } else if (!reproduced && fault_count.reproduced == 0) {
            lines.push_back(formatted("{}, which {} could have shown", fault_count.name,
                                      counted(fault_count.cases, "case")));
        }
    }
    return lines;
}

std::string assignments(const Named<Scalar>& values) {
    std::vector<std::string> parts;
    for (const auto& [name, value] : values) {
        parts.push_back(name + "=" + scalar_text(value));
    }
    return joined(parts, " ");
}

std::vector<std::string> cause_lines(const Result& result) {
    std::vector<std::string> lines;
    lines.reserve(result.seen.diagnosis.size());
    for (const Diagnosis& diagnosis : result.seen.diagnosis) {
        lines.push_back(
            formatted("{}consistent with {}", lines.empty() ? "" : "also ", diagnosis.text));
    }
    if (const std::optional<SanitizerReport>& sanitizer = result.seen.sanitizer) {
        for (const SanitizerFinding& finding : sanitizer->findings) {
            lines.push_back(
                formatted("{}: {}{}", name_of(sanitizer->tool), finding.what, finding.place()));
        }
        if (sanitizer->checked && sanitizer->findings.empty() &&
            sanitizer->false_positives.empty()) {
            lines.push_back(formatted("{} found nothing", name_of(sanitizer->tool)));
        }
    }
    return lines;
}

std::vector<std::string> evidence_lines(const Result& result) {
    std::vector<std::string> lines = cause_lines(result);
    lines.insert(lines.begin(),
                 formatted("{}: {}", name_of(result.seen.outcome), result.seen.reason));
    lines.push_back(formatted("{} with {}", result.probe, assignments(telling_params(result))));
    Named<Scalar> details = result.seen.details;
    if (std::erase_if(details, [](const auto& one) { return one.first == kWorkaroundDetail; }) !=
        0) {
        lines.insert(lines.end() - 1,
                     formatted("workaround: {}", detail_text(result, kWorkaroundDetail)));
    }
    if (!details.empty()) {
        lines.push_back("seen: " + assignments(details));
    }
    lines.insert(lines.end(), result.seen.traceback.begin(), result.seen.traceback.end());
    if (result.inject) {
        lines.push_back(
            formatted("the scenario injects '{}' into this case", name_of(result.inject->kind)));
    }
    if (result.runs && result.failed_runs) {
        lines.push_back(formatted("failed {} in {}", counted(*result.failed_runs, "time"),
                                  with_commas(*result.runs)));
    }
    for (const Sample& sample : result.seen.samples) {
        lines.push_back(formatted("{}[{}]: expected {} ({}), actual {} ({}){}", result.seen.buffer,
                                  sample.index, sample.expected, sample.expected_value,
                                  sample.actual, sample.actual_value,
                                  sample.place.empty() ? "" : ", " + sample.place));
        lines.back() += sample.address.empty() ? "" : ", at " + sample.address;
        lines.back() += sample.second_read.empty() ? "" : ", read again as " + sample.second_read;
    }
    std::vector<std::string> flips;
    for (std::size_t bit = 0; bit < result.seen.flipped_bits.size(); ++bit) {
        if (const u64 count = result.seen.flipped_bits[bit]; count != 0) {
            flips.push_back(formatted("{} ({})", bit, with_commas(count)));
        }
    }
    if (!flips.empty()) {
        lines.push_back("flipped bits, and how often: " + joined(flips, ", "));
    }
    return lines;
}

std::vector<std::string> limit_lines(const Result& result) {
    const Limit& limit = result.limit.value();
    std::vector<std::string> lines{
        formatted("right at {} = {}; at {} {}{}", limit.parameter, with_commas(limit.last_ok),
                  with_commas(limit.first_bad), name_of(result.seen.outcome),
                  result.seen.error.empty() ? "" : " with " + result.seen.error)};
    if (result.verdict == Verdict::fail) {
        lines.front() = formatted("right at {} = {}, and not at {}", limit.parameter,
                                  with_commas(limit.last_ok), with_commas(limit.first_bad));
    }
    if (runs_users_code(result.probe) && result.verdict == Verdict::pass) {
        const std::vector<std::string> causes = cause_lines(result);
        lines.insert(lines.end(), causes.begin(), causes.end());
    }
    if (limit.bytes != 0) {
        lines.push_back(formatted("that is {} of memory, with {} free of {} in all",
                                  human_bytes(limit.bytes),
                                  human_bytes(limit.free_memory.value_or(limit.total_memory)),
                                  human_bytes(limit.total_memory)));
    }
    return lines;
}

} // namespace culimit
