#include "worker/load/votes.h"

#include "worker/checks/evidence.h"

#include <cstring>

namespace culimit {
namespace {

bool are_alike(const Signature& left, const Signature& right) {
    return left.parity == right.parity && left.hash == right.hash && left.count == right.count;
}

const Signature& majority_of(std::span<const Signature> signatures, u32 thread) {
    const auto votes_for = [&](const Signature& one) {
        u64 votes = 0;
        for (u64 at = thread; at < signatures.size(); at += kConsensusBlock) {
            votes += are_alike(signatures[at], one) ? 1 : 0;
        }
        return votes;
    };
    for (u64 at = thread; at < signatures.size(); at += kConsensusBlock) {
        if (2 * votes_for(signatures[at]) > signatures.size() / kConsensusBlock) {
            return signatures[at];
        }
    }
    throw CheckerFailed(formatted("no result of thread {} is shared by most SMs, so either many of "
                                  "them are faulty or the kernel was miscompiled",
                                  thread));
}

// Such as "in bits 3, 17".
std::string bits_remark(u64 bits) {
    constexpr std::size_t kMostListedBits = 6;
    std::vector<std::string> numbers;
    for (u32 bit = 0; bit < 64; ++bit) {
        if ((bits >> bit & 1) != 0) {
            numbers.push_back(std::to_string(bit));
        }
    }
    return numbers.empty() ? "in bits that cannot be told"
           : numbers.size() > kMostListedBits
               ? formatted("in {} different bits", numbers.size())
               : formatted("in bit{} {}", numbers.size() > 1 ? "s" : "", joined(numbers, ", "));
}

} // namespace

std::vector<Dissent> dissents_among(std::span<const Signature> signatures,
                                    std::span<const BlockStamp> stamps) {
    std::vector<Dissent> dissents;
    // Each block against the next.
    if (std::memcmp(signatures.data(), &signatures[kConsensusBlock],
                    signatures.subspan(kConsensusBlock).size_bytes()) == 0) {
        return dissents;
    }
    for (u32 thread = 0; thread < kConsensusBlock; ++thread) {
        const Signature& majority = majority_of(signatures, thread);
        for (u64 block = 0; block < stamps.size(); ++block) {
            if (const Signature& own = signatures[block * kConsensusBlock + thread];
                !are_alike(own, majority)) {
                dissents.push_back({stamps[block].sm, thread, majority, own});
            }
        }
    }
    return dissents;
}

void Votes::add(Unit unit, u64 results, const std::vector<Dissent>& dissents) {
    constexpr u32 kWarp = 32;
    checked_ += results;
    mismatches_ += dissents.size();
    right_rounds_ += dissents.empty() ? 1 : 0;
    ++launches_[unit];
    std::set<u32> counted_sms;
    for (const auto& [sm, thread, majority, own] : dissents) {
        const u64 bits = majority.parity ^ own.parity;
        Suspect& suspect = suspects_[{sm, unit}];
        suspect.launches += counted_sms.insert(sm).second ? 1 : 0;
        suspect.bits |= bits;
        for (std::size_t bit = 0; bit < flipped_bits_.size(); ++bit) {
            flipped_bits_.at(bit) += bits >> bit & 1;
        }
        if (samples_.size() < kMostSamples) {
            samples_.push_back(
                sample_of(ElementType::uint64, sm, majority.parity, own.parity,
                          formatted("the exclusive or of the {} results of warp {}, lane {}",
                                    name_of(unit), thread / kWarp, thread % kWarp)));
            samples_.back().sm = sm;
        }
    }
}

void Votes::add_try(u32 sm, Unit unit, bool was_wrong) {
    Suspect& suspect = suspects_.at({sm, unit});
    ++suspect.tries;
    suspect.wrong_tries += was_wrong ? 1 : 0;
}

std::optional<Observation> Votes::finding() const {
    constexpr std::size_t kMostNamed = 3;
    if (suspects_.empty()) {
        return std::nullopt;
    }
    std::vector<std::string> parts;
    std::set<u32> sms;
    for (const auto& [key, suspect] : suspects_) {
        const auto [sm, unit] = key;
        sms.insert(sm);
        if (parts.size() < kMostNamed) {
            parts.push_back(formatted(
                "SM {} disagreed with the rest in {}, {}, in {} of {}; given the same work again, "
                "it was wrong {} in {}",
                sm, name_of(unit), bits_remark(suspect.bits), with_commas(suspect.launches),
                counted(launches_.at(unit), "round"), counted(suspect.wrong_tries, "time"),
                suspect.tries));
        }
    }
    if (suspects_.size() > kMostNamed) {
        parts.push_back(formatted("In all, {} disagreed, on {}", counted(suspects_.size(), "unit"),
                                  counted(sms.size(), "SM")));
    }
    Observation seen{Outcome::wrong_result, joined(parts, ". ")};
    seen.buffer = "SM";
    seen.mismatches = mismatches_;
    seen.first_bad = *sms.begin();
    seen.last_bad = *sms.rbegin();
    seen.samples = samples_;
    seen.flipped_bits = {flipped_bits_.begin(), flipped_bits_.end()};
    return seen;
}

} // namespace culimit
