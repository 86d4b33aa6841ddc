// Makes a failure as small as still fails. It does not know how anything is run.
#pragma once

#include <algorithm>
#include <utility>

namespace culimit {

// `forms_of` gives a thing's smaller forms in groups. It takes the first form of each group that
// still fails, and goes through the groups again until none does.
template <class Thing> Thing shrink(Thing smallest, const auto& forms_of, const auto& still_fails) {
    for (bool has_shrunk = true; std::exchange(has_shrunk, false);) {
        auto groups = forms_of(smallest);
        for (std::size_t at = 0; at < groups.size(); ++at) {
            const auto found = std::find_if(groups[at].begin(), groups[at].end(), still_fails);
            if (found != groups[at].end()) {
                smallest = *found;
                groups = forms_of(smallest);
                has_shrunk = true;
            }
        }
    }
    return smallest;
}

} // namespace culimit
