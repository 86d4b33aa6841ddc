#include "output/repro/loads.h"

#include "model/plan/burn.h"
#include "model/plan/memory_patterns.h"
#include "output/repro/calls.h"
#include "output/repro/initializer.h"
#include "output/repro/launches.h"
#include "support/overloaded.h"

namespace culimit {
namespace {

// Every pass has the data of the first.
void print_memory_pass(const MemoryTest& test, Listing& listing) {
    listing.use("memory_sweep.h");
    const std::string memory = listing.buffer_name(test.buffer);
    const Overloaded statement_of{
        [&](const Sweep& sweep) {
            return formatted("wrong = wrong || sweep({}, {}, {});", memory, shape_of(sweep).grid.x,
                             initializer_of(sweep));
        },
        [&](const Move& move) {
            return formatted("TEST(cuMemcpy(CUdeviceptr({0} + {1}), CUdeviceptr({0} + {2}), {3}));",
                             memory, move.to, move.from, 8 * move.words);
        },
        [&](const Store& store) {
            const SmTest& sm = test.sm.value();
            print_launch(store_launch_of(test),
                         {memory, "WordPattern" + initializer_of(store.data),
                          formatted("{}U", sm.words_per_block), listing.buffer_name(sm.sms)},
                         listing);
            return std::string("TEST(cudaDeviceSynchronize());");
        },
        [](const Hold& hold) {
            return formatted("std::this_thread::sleep_for(std::chrono::duration<double>({}));",
                             hold.seconds);
        }};
    for (const PatternSteps& pattern : patterns_of(test, 0, 0)) {
        listing.line(formatted("// {}", name_of(pattern.pattern)));
        for (const MemoryStep& step : pattern.steps) {
            listing.line(std::visit(statement_of, step));
        }
    }
}

// Unlike the case, it has the same data in each round, and so clears each target first.
void print_round_trips(const LinkTest& test, Listing& listing) {
    listing.use("memory_sweep.h");
    const std::string sent = listing.buffer_name(test.sent);
    const std::string returned = listing.buffer_name(test.returned);
    const auto [write, check] = sweeps_of(test, 0);
    const u64 blocks = shape_of(write).grid.x;
    listing.open_block("for (void* far : far_ends)");
    listing.line(formatted("sweep({}, {}, {});", sent, blocks, initializer_of(write)));
    for (const auto& [to, from] : std::initializer_list<std::pair<std::string, std::string>>{
             {"far", sent}, {returned, "far"}}) {
        listing.require(formatted("cudaMemset({}, 0, {})", to, 8 * test.words));
        listing.require(
            formatted("cudaMemcpy({}, {}, {}, cudaMemcpyDefault)", to, from, 8 * test.words));
    }
    listing.line(
        formatted("wrong = wrong || sweep({}, {}, {});", returned, blocks, initializer_of(check)));
    listing.close_block();
}

void print_far_ends(const LinkTest& test, Listing& listing) {
    listing.include("vector");
    if (!test.on_host) {
        listing.use("peer_memory.h");
    }
    listing.line(formatted("const std::vector<void*> far_ends = {};",
                           test.on_host ? formatted("{{{}}}", listing.buffer_name(*test.on_host))
                                        : formatted("memory_on_peers({})", 8 * test.words)));
}

void print_burn_setup(const Burn& burn, Listing& listing) {
    listing.use("burn_data.h");
    listing.is_under_test = false;
    const Correlation correlation = correlate(burn);
    const std::string sequences = listing.buffer_name(burn.sequences);
    listing.line(formatted("const Circulant product{};", initializer_of(burn.product)));
    listing.line(formatted("write_sequences({}, {}, product.terms, {}, {}, {});", sequences,
                           listing.buffer_name(burn.answers), initializer_of(burn.salt),
                           correlation.largest, correlation.left[0]));
    const auto fill = [&](BufferId matrix, const Lines& lines, u32 offset) {
        const CirculantOperand operand = operand_of(burn, lines);
        print_launch(fill_launch_of(operand),
                     {listing.buffer_name(matrix), "CirculantOperand" + initializer_of(operand),
                      formatted("{} + {}", sequences, offset)},
                     listing);
    };
    fill(burn.a, burn.product.rows, 0);
    fill(burn.b, burn.product.columns, burn.product.terms);
    listing.require(formatted("cudaMemset({}, 0, {})", listing.buffer_name(burn.c),
                              listing.plan.buffers[burn.c].bytes));
    if (burn.engine == Engine::cublas) {
        for (const LibraryCall& call : burn.set_up) {
            if (call.purpose != LibraryCall::Purpose::clean_up) {
                print_call(call, listing);
            }
        }
        for (const LibraryCall& product : burn.products) {
            declare_slots_of(product, listing);
        }
    }
    listing.is_under_test = true;
}

void print_products(const Burn& burn, Listing& listing) {
    const std::string c = listing.buffer_name(burn.c);
    const std::string tile_makers =
        burn.engine == Engine::cublas ? "(u32*)nullptr" : listing.buffer_name(burn.tile_makers);
    for (std::size_t turn = 0; turn < kBurnScales.size(); ++turn) {
        const std::string scale = std::to_string(kBurnScales.at(turn));
        listing.open_block("if (!wrong)");
        if (burn.engine == Engine::cublas) {
            print_call(burn.products[turn], listing);
        } else {
            print_launch(product_launch_of(burn, listing.architecture),
                         {listing.buffer_name(burn.a), listing.buffer_name(burn.b), c, "product",
                          scale, tile_makers},
                         listing);
        }
        print_launch(check_launch_of(burn),
                     {c, "product", listing.buffer_name(burn.answers), scale, "0", tile_makers,
                      "cleared_tallies()", "cleared_log()"},
                     listing);
        listing.line(formatted("wrong = found_wrong(\"{}\", {});", c,
                               listing.plan.buffers[burn.c].capacity()));
        listing.close_block();
    }
    if (burn.pulse_s > 0) {
        listing.line(
            formatted("while (int(seconds_so_far() / {}) % 2 != 0) std::this_thread::yield();",
                      burn.pulse_s));
    }
}

void print_votes(const Consensus& test, Listing& listing) {
    listing.use("consensus_vote.h");
    const std::string signatures = listing.buffer_name(test.signatures);
    const std::string stamps = listing.buffer_name(test.stamps);
    for (const Unit unit : test.units) {
        for (const BufferId buffer : {test.signatures, test.stamps}) {
            listing.require(formatted("cudaMemset({}, 0, {})", listing.buffer_name(buffer),
                                      listing.plan.buffers[buffer].bytes));
        }
        print_launch(test.launch(),
                     {signatures,
                      formatted("ConsensusWork{{Unit::{}, {}, {} + pass * kConsensusBlock, kNoSm}}",
                                name_of(unit), test.steps, initializer_of(test.salt)),
                      stamps},
                     listing);
        listing.line(formatted("wrong = wrong || sms_disagree({}, {}, {}, \"{}\");", signatures,
                               stamps, test.blocks, name_of(unit)));
    }
}

} // namespace

void print_load(const Load& load, Listing& listing) {
    listing.include("chrono");
    listing.include("thread");
    if (load.burn) {
        print_burn_setup(*load.burn, listing);
    }
    if (load.link) {
        print_far_ends(*load.link, listing);
    }
    listing.open_block(
        formatted("for (u64 pass = 0; !wrong && (seconds_so_far() < {} || pass < {}); ++pass)",
                  load.seconds, load.passes));
    if (load.burn) {
        print_products(*load.burn, listing);
    }
    if (load.memory) {
        print_memory_pass(*load.memory, listing);
    }
    if (load.link) {
        print_round_trips(*load.link, listing);
    }
    if (load.consensus) {
        print_votes(*load.consensus, listing);
    }
    listing.close_block();
}

} // namespace culimit
