#include "worker/load/link_run.h"

#include "model/data/boundary.h"

namespace culimit {

LinkRun::LinkRun(const LinkTest& test, Checker& checker, const Plan& plan,
                 const std::vector<Allocation>& buffers, std::optional<u64> corrupt)
    : test_(test), device_(checker.device()), sent_(buffers[test.sent].data),
      returned_(buffers[test.returned].data), bytes_(8 * static_cast<u64>(test.words)),
      corrupt_(corrupt), errors_(checker, plan.buffers[test.returned], returned_) {
    if (test.on_host) {
        ends_.push_back({{.place = "host", .data = buffers[*test.on_host].data}});
        return;
    }
    for (FarMemory& peer : device_.allocate_on_peers(bytes_)) {
        if (peer.error.empty()) {
            ends_.push_back({std::move(peer)});
        } else {
            unreached_.push_back(std::move(peer));
        }
    }
    if (ends_.empty()) {
        throw Unsupported(formatted("a second context with {} cannot be created on {}: {}",
                                    human_bytes(bytes_), unreached_.front().place,
                                    unreached_.front().error));
    }
}

double LinkRun::advance(double /*seconds*/, u64 /*most_passes*/) {
    End& end = ends_[rounds_ % ends_.size()];
    const std::pair<Sweep, Sweep> sweeps = sweeps_of(test_, rounds_);
    const WordPattern& data = sweeps.second.held;
    sweep(sent_, sweeps.first);
    const double out_ms = copy(end.memory.data, sent_);
    if (corrupt_) {
        flip_bit(device_, end.memory.data + 8 * *corrupt_, 0);
        corrupt_.reset();
    }
    const double in_ms = copy(returned_, end.memory.data);
    sweep(returned_, sweeps.second);
    const u64 earlier_errors = errors_.mismatches();
    const bool right =
        errors_.close(0, test_.words, 1, true, [&](i64 word) { return place_of(word, end, data); });
    if (passes() != 0) {
        end.out.add(out_ms);
        end.in.add(in_ms);
    } else if (right) {
        for (const i64 word : boundary_indices(static_cast<u64>(test_.words), 8)) {
            errors_.read_back(word, word_at(data, word), "back from " + end.memory.place);
        }
    }
    end.wrong_rounds += errors_.mismatches() != earlier_errors ? 1 : 0;
    ++rounds_;
    return 0;
}

void LinkRun::sweep(u8* data, const Sweep& what) {
    const LoadErrors::Counters counters = errors_.open();
    launch_on(device_, {"sweep_memory", shape_of(what)}, data, what, counters.stripes,
              counters.log);
}

double LinkRun::copy(u8* to, const u8* from) {
    return device_.time([&] { device_.transfer({to, from, bytes_}); }, 1).front();
}

// Each copy of the word is still where it was put.
std::string LinkRun::place_of(i64 word, const End& end, const WordPattern& sent) const {
    const auto is_right = [&](const u8* data) {
        u64 bits = 0;
        device_.read(&bits, data + 8 * word, sizeof bits);
        return bits == word_at(sent, word);
    };
    return formatted("{} {} in pass {}",
                     !is_right(sent_)            ? "before the copy to"
                     : is_right(end.memory.data) ? "on the way back from"
                                                 : "on the way to",
                     end.memory.place, with_commas(passes() + 1));
}

void LinkRun::add_figures(LoadFigures& figures) const {
    const auto rate_of = [&](const SampledTimes& times) {
        return times.summary(bytes_, device_.facts()).value_or(Timing{}).gb_per_s;
    };
    figures.passes = passes();
    for (const End& end : ends_) {
        const std::optional<double> out = rate_of(end.out);
        const std::optional<double> in = rate_of(end.in);
        if (out && in) {
            figures.links.push_back(
                {device_.place(), end.memory.place, *out, *in, end.memory.direct});
        }
        if (end.memory.direct) {
            figures.peers.push_back(
                {device_.place(), end.memory.place, end.memory.direct, end.wrong_rounds});
        }
    }
    for (const FarMemory& peer : unreached_) {
        figures.peers.push_back({.from = device_.place(), .to = peer.place, .error = peer.error});
    }
}

} // namespace culimit
