#include "probes/user_plan.h"

namespace culimit {

Probe call_probe() {
    using enum ParameterKind;
    return {kCallProbe,
            "Calls a host function of your own, in C++ or Python, on guarded buffers, and checks "
            "every element of its outputs.",
            with_call_parameters(
                {read_apart({"library", "none",
                             "A shared object, as a path from the scenario's folder. Give this, "
                             "`source` or `python`.",
                             text}),
                 read_apart({"source", "none", "A .cu or .cpp file, which culimit builds.", text}),
                 read_apart({"python", "none", "A Python file.", text}),
                 {"function", "", "The function's name, such as softmax_rows or ops::scale<float>.",
                  text},
                 read_apart(flag_parameter("returns_status", "false",
                                           "Whether it returns an int that is 0 for success.")),
                 read_apart(choice_parameter("arrays", "dlpack",
                                             "What Python is given for each buffer.",
                                             all_names<ArrayKind>()))}),
            [](const ProbeInput& input) {
                return plan_user_call(
                    input, [](const ProbeInput& /*sizes*/, HostCall call) { return call; });
            },
            {},
            kGeneratedKernels};
}

} // namespace culimit
