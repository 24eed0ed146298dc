#include "core/tuning/trial_book.h"

namespace lrlab {

std::optional<Numbers> TrialBook::losses(const TuneDesign& design, Step steps, Step first, Step count) {
    Numbers found;
    for (Step seed = first; seed < first + count; ++seed) {
        const TuneTrial trial{design, steps, seed};
        const bool isNew = asked_.insert(trial).second;
        spent_ += isNew ? steps : 0;
        if (const auto known = outcomes_.find(trial); known != outcomes_.end()) {
            found.push_back(known->second.loss);
            startingLoss_ = startingLoss_ == 0 ? known->second.firstLoss : startingLoss_;
        } else if (isNew) {
            wanted_.push_back(trial);
        }
    }
    return std::ssize(found) == count ? std::optional(found) : std::nullopt;
}

} // namespace lrlab
