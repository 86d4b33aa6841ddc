#include "worker/open_stack.h"

#include "support/host_memory.h"
#include "support/version.h"
#include "worker/cuda/cuda_device.h"
#include "worker/host/host_device.h"

#include <future>
#include <thread>

namespace culimit {
namespace {

void find_gpus(Breadcrumb& breadcrumb, Stack& stack) {
    breadcrumb.enter("starting the driver", Site::host_code, false);
    try {
        stack.driver = describe_driver();
        stack.devices = describe_gpus();
    } catch (const std::runtime_error& error) {
        if (const auto* const of_driver = dynamic_cast<const DeviceError*>(&error)) {
            stack.start_error = of_driver->name;
        }
        throw CannotTest(formatted("no usable GPU: {}", error.what()));
    }
}

// In a thread of its own. The result is for `add_components`.
std::future<Named<Component>> load_libraries(const std::vector<std::string>& names,
                                             OpenStack& open) {
    open.libraries = Libraries(open.stack.toolkit);
    return std::async(std::launch::async, [&] { return open.libraries.describe(names); });
}

void add_components(std::future<Named<Component>> loading, Breadcrumb& breadcrumb, Stack& stack) {
    breadcrumb.enter("loading the toolkit's libraries", Site::host_code, false);
    std::ranges::move(loading.get(), std::back_inserter(stack.built.components));
}

void open_gpu(const WorkerSetup& setup, Breadcrumb& breadcrumb, OpenStack& open) {
    Stack& stack = open.stack;
    find_gpus(breadcrumb, stack);
    const std::vector<DeviceFacts> gpus = std::exchange(stack.devices, {});
    const int ordinal = find_gpu(gpus, setup.device);
    const DeviceFacts& facts =
        stack.devices.emplace_back(gpus.at(static_cast<std::size_t>(ordinal)));
    stack.visible_gpus = gpus.size();
    stack.device_number = ordinal;
    std::vector<int> peers;
    for (int other = 0; setup.has_peers && other < std::ssize(gpus); ++other) {
        if (other != ordinal) {
            peers.push_back(other);
        }
    }
    const KernelTarget target{architecture_of(facts), stack.driver->cuda_version,
                              setup.kernel_groups, setup.sanitizes};
    stack.toolkit = setup.toolkit ? *setup.toolkit : choose_toolkit(find_toolkits(), target);
    // Making the context is slow, and so are loading the libraries and compiling the kernels.
    std::jthread context_maker(prepare_context, ordinal);
    std::future<Named<Component>> loading = load_libraries(setup.libraries, open);
    if (setup.built) {
        stack.built = *setup.built;
    } else {
        breadcrumb.enter("compiling the kernels", Site::host_code, false);
        KernelImage image = build_kernels(stack.toolkit, target);
        stack.built = std::move(image.info);
        stack.ptx = std::move(image.ptx);
        open.image = std::move(image.bytes);
    }
    breadcrumb.enter("opening the GPU", Site::host_code, false);
    context_maker.join();
    try {
        open.device = open_cuda_device(ordinal, peers, facts, code_of(stack.built, open.image));
    } catch (const KernelsRejected& error) {
        if (stack.built.kernels != KernelSource::embedded ||
            target.architecture / 10 <= newest_fatbin_architecture() / 10) {
            throw CannotTest(explain_rejection(stack.built, target, error.what()));
        }
        open.device = open_cuda_device(ordinal, peers, facts, {});
    } catch (const DeviceError& error) {
        stack.lacks_memory = error.kind == DeviceError::Kind::out_of_memory;
        throw CannotTest(
            formatted("cannot open GPU {}: {}. Another process may hold {}", ordinal, error.what(),
                      stack.lacks_memory ? "its memory" : "it, or its compute mode may forbid it"));
    }
    add_components(std::move(loading), breadcrumb, stack);
}

} // namespace

void open_stack(const WorkerSetup& setup, std::string image, Breadcrumb& breadcrumb,
                OpenStack& open) {
    open.image = std::move(image);
    if (setup.purpose == Purpose::describe_gpus) {
        find_gpus(breadcrumb, open.stack);
        return;
    }
    if (setup.purpose == Purpose::describe_toolkit) {
        breadcrumb.enter("loading the toolkit", Site::host_code, false);
        open.stack.toolkit = setup.toolkit.value();
        open.stack.built = describe_toolkit(open.stack.toolkit);
        add_components(load_libraries(setup.libraries, open), breadcrumb, open.stack);
        return;
    }
    if (setup.device == kHostDevice) {
        open.stack.built = {.kernels = KernelSource::host, .compiler = host_compiler_version()};
        // For its nvcc.
        open.stack.toolkit = setup.toolkit.value_or(Toolkit{});
        open.device = open_host_device();
    } else {
        open_gpu(setup, breadcrumb, open);
    }
    DeviceFacts facts = open.device->facts();
    facts.usable_memory =
        SafetyCheck{facts, setup.safety, read_host_memory().usable()}.usable_memory();
    open.stack.devices = {facts};
}

} // namespace culimit
