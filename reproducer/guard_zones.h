// It follows the functions that allocate, fill and check.
#pragma once

inline std::vector<std::function<int()>> guard_zone_checks;

template <class T>
T* guarded(const char* name, T* buffer, u64 bytes, const Layout& layout, bool on_host,
           const Pattern& canary) {
    const auto add_zone = [&](i64 first, i64 end) {
        on_host ? fill_on_host(buffer, first, end, canary) : fill(buffer, first, end, canary);
        guard_zone_checks.push_back([=, zone = "the guard zone beside " + std::string(name)] {
            return on_host ? check_on_host(zone.c_str(), buffer, first, end, canary)
                           : check(zone.c_str(), buffer, first, end, canary);
        });
    };
    add_zone(-static_cast<i64>(layout.zone_before / sizeof(T)), 0);
    add_zone(bytes / sizeof(T), (bytes + layout.zone_after) / sizeof(T));
    return buffer;
}

// A buffer whose guard zones hold the canary. The one before it includes any offset.
template <class T>
T* allocate(const char* name, u64 bytes, Memory memory, Guard guard, const Pattern& canary,
            u64 offset = 0) {
    Layout layout;
    T* const buffer =
        (T*)((u8*)allocate_bytes(offset + bytes, sizeof(T), memory, guard, layout) + offset);
    layout.zone_before += offset;
    return guarded(name, buffer, bytes, layout, memory == Memory::pageable, canary);
}

inline int check_guard_zones() {
    int wrong = 0;
    for (const auto& check_zone : guard_zone_checks) {
        wrong |= check_zone();
    }
    return wrong;
}
