#include "core/configs/schedule_keys.h"

#include "core/base/input_error.h"
#include "core/tables/spelling.h"

#include <algorithm>

namespace lrlab {
namespace {

/// A tool that writes out all of its settings has these for what is off.
bool isSet(const Json& value) {
    const bool isZero = value.is_number() && value.get<double>() == 0;
    return !value.empty() && !isZero && value != false && value != Json("") && value != "auto";
}

void gatherScheduleKeys(const Json& object, const std::string& path, const IsKnown& isKnown, Strings& found) {
    for (const auto& entry : object.items()) {
        const std::string own = childPath(path, entry.key());
        if (isKnown(own) || !isSet(entry.value()) || entry.key().find("profil") != std::string::npos) {
            continue;
        }
        const std::size_t before = found.size();
        if (entry.value().is_object()) {
            gatherScheduleKeys(entry.value(), own, isKnown, found);
        }
        // A section goes by the keys in it, where there are any.
        if (found.size() == before && shapesRate(entry.key())) {
            found.push_back(own);
        }
    }
}

} // namespace

bool shapesRate(const std::string& key) {
    static const Strings ofRates{"lr",       "lrs",        "lr0",    "lrf", "warmup",
                                 "cooldown", "milestones", "cosine", "wsd"};
    static const Strings ofLength{
        "epochs",          "num_epochs",  "max_epochs",         "n_epochs",     "max_train_epochs",
        "iters",           "max_iters",   "max_iter",           "train_iters",  "train_steps",
        "max_train_steps", "total_steps", "num_training_steps", "max_duration", "train_samples"};
    const Strings words = wordsOfName(key);
    const std::string name = join(words, "_");
    // Other things have schedules and decay too, so those words count only at the start.
    return std::ranges::find_first_of(words, ofRates) != words.end() ||
           std::ranges::count(ofLength, name) > 0 || name.find("learning_rate") != std::string::npos ||
           name.find("warm_up") != std::string::npos || name.starts_with("sched") ||
           name.starts_with("param_sched") || name.starts_with("decay_") || name.starts_with("num_decay") ||
           name.starts_with("anneal");
}

Strings scheduleKeysOf(const Json& document, const IsKnown& isKnown) {
    Strings found;
    if (document.is_object()) {
        gatherScheduleKeys(document, "", isKnown, found);
    }
    return found;
}

void refuseUnknownScheduleKeys(const Json& document, const char* trainer, const IsKnown& isKnown) {
    if (const Strings keys = scheduleKeysOf(document, isKnown); !keys.empty()) {
        const bool isOne = keys.size() == 1;
        throw InputError("", cat(listed(keys), isOne ? " is no setting of " : " are no settings of ", trainer,
                                 ", and the curve could be wrong without ",
                                 isOne ? "it; correct or remove it" : "them; correct or remove them",
                                 ", or import the run's log of rates"));
    }
}

} // namespace lrlab
