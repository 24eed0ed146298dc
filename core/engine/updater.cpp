#include "core/engine/updater.h"

#include "core/base/input_error.h"
#include "core/engine/host/sums.h"
#include "core/optimizers/needs.h"
#include "core/store/checkpoint.h"

namespace lrlab {

Updater::Updater(const RunSetup& setup, const ModelState& state, Objective& objective)
    : setup_(setup), state_(state), objective_(objective), intervals_(setup.groups.size(), 1) {
    for (const GroupSetup& group : setup.groups) {
        for (const Stage& stage : group.stages) {
            changes_.insert(std::max(stage.from, group.thawsAt));
        }
    }
}

Step Updater::nextChange(Step step) const {
    const auto next = changes_.upper_bound(step);
    return next == changes_.end() ? setup_.steps : *next;
}

void Updater::restore(Step step, const StoredTensors& checkpoint) { start(step, &checkpoint); }

void Updater::start(Step step, const StoredTensors* checkpoint) {
    bool jointStarts = false;
    for (std::size_t i = 0; i < setup_.groups.size(); ++i) {
        const GroupSetup& group = setup_.groups[i];
        const Stage& stage = stageAt(group.stages, step);
        const Step begins = std::max(stage.from, group.thawsAt);
        if (checkpoint ? begins >= step : begins != step) {
            continue;
        }
        for (const std::string& name : group.parameters) {
            state_[name].requires_grad_(true);
        }
        std::erase_if(separate_, [i](const Separate& one) { return one.group == i; });
        intervals_[i] = stage.optimizer.whole("interval");
        if (stage.takesWholeModel()) {
            jointStarts = true;
            jointGroup_ = i;
        } else {
            startGroup(i, stage, checkpoint);
        }
    }
    // Pooled sums must add up in the same order after a resume.
    std::ranges::stable_sort(separate_, {}, &Separate::group);
    shareEstimates();
    if (jointStarts) {
        startJoint(step, checkpoint);
    } else if (!stageAt(setup_.groups[jointGroup_].stages, step).takesWholeModel()) {
        joint_.reset();
    }
    if (joint_ && !separate_.empty()) {
        throw InputError("groups", "a second-order optimizer takes all unfrozen parameters as one group");
    }
}

void Updater::startGroup(std::size_t group, const Stage& stage, const StoredTensors* checkpoint) {
    const Slice& slice = state_.slice(group);
    const auto savedCounts = [&](std::size_t member) {
        const std::string key = optimizerKey(slice.members[member].name, stage.kind(), countsSlot);
        return checkpoint && checkpoint->contains(key) ? checkpoint->at(key).bytes : std::string_view();
    };
    const auto isSpared = [&](std::size_t member) {
        return setup_.groups[group].sparesNorms && slice.members[member].shape.size() < 2;
    };
    const auto sortOf = [&](std::size_t member) {
        return std::tuple(savedCounts(member), isSpared(member),
                          takesAsMatrix(stage.optimizer, slice.members[member].shape));
    };
    for (std::size_t first = 0, end = 1; end <= slice.members.size(); ++end) {
        if (end == slice.members.size() || sortOf(end) != sortOf(first)) {
            Separate& one = separate_.emplace_back(Separate{
                group, makeGroupOptimizer(stage.optimizer, slice.part(first, end)), isSpared(first)});
            one.isNew = !checkpoint || !one.optimizer->restore(*checkpoint);
            first = end;
        }
    }
}

void Updater::shareEstimates() {
    for (const Separate& one : separate_) {
        const auto peer = std::ranges::find_if(separate_, [&](const Separate& other) {
            return !other.isNew && &other.optimizer->options().kind() == &one.optimizer->options().kind();
        });
        if (one.isNew && peer != separate_.end() && one.optimizer->estimates().defined()) {
            one.optimizer->estimates().copy_(peer->optimizer->estimates());
        }
    }
    for (Separate& one : separate_) {
        one.isNew = false;
    }
}

bool Updater::canBeRecorded() const {
    return std::ranges::all_of(separate_, [](const Separate& one) { return one.optimizer->canBeRecorded(); });
}

at::Tensor Updater::estimatesOf(std::size_t group) const {
    const auto found = std::ranges::find(separate_, group, &Separate::group);
    return found == separate_.end() ? at::Tensor() : found->optimizer->estimates();
}

void Updater::startJoint(Step step, const StoredTensors* checkpoint) {
    Strings names;
    for (const GroupSetup& group : setup_.groups) {
        // A group that thaws at a checkpoint's step joins when that step is taken.
        if (group.thawsAt < step || (group.thawsAt == step && !checkpoint)) {
            names.insert(names.end(), group.parameters.begin(), group.parameters.end());
        }
    }
    joint_ = std::make_unique<JointOptimizer>(stageAt(setup_.groups[jointGroup_].stages, step).optimizer,
                                              names, objective_, state_, setup_.task.accumulate);
    if (checkpoint) {
        joint_->restore(*checkpoint);
    }
}

void Updater::save(NamedTensors& checkpoint) const {
    for (const Separate& one : separate_) {
        one.optimizer->save(checkpoint);
    }
    if (joint_) {
        joint_->save(checkpoint);
    }
}

void Updater::beginAt(Step step) {
    if (changes_.erase(step) > 0) {
        start(step, nullptr);
    }
}

Coefficients Updater::next(const Separate& one, const ScheduleTable& table, Step step) {
    ChannelValues values = table.values(setup_.groups[one.group], step);
    values[Channel::WeightDecay] *= one.isSpared ? 0 : 1;
    return one.optimizer->next(step, values);
}

void Updater::updateJointly(const ScheduleTable& table, Step step, const at::Tensor& loss) {
    joint_->update(step, table.values(setup_.groups[jointGroup_], step), loss);
}

void Updater::updateOnHost(const ScheduleTable& table, Step step) {
    if (const auto limit = setup_.task.clipNorm) {
        clipOnHost(state_.gradient(), *limit);
    }
    for (auto& [kind, sums] : pools_) {
        sums = {};
    }
    for (const Separate& one : separate_) {
        one.optimizer->beginOnHost(next(one, table, step), pools_[&one.optimizer->options().kind()]);
    }
    for (const Separate& one : separate_) {
        one.optimizer->finishOnHost(pools_[&one.optimizer->options().kind()]);
    }
}

} // namespace lrlab
