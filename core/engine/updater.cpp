#include "core/engine/updater.h"

#include "core/base/input_error.h"
#include "core/engine/gradient.h"
#include "core/store/checkpoint.h"

#include <ATen/ops/tensor.h>

namespace lrlab {

Updater::Updater(const RunSetup& setup, const ModelState& state, Objective& objective, bool fused)
    : setup_(setup), state_(state), objective_(objective), fused_(fused), separate_(setup.groups.size()) {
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
        separate_[i].clear();
        if (stage.takesWholeModel()) {
            jointStarts = true;
            jointGroup_ = i;
        } else {
            startGroup(i, stage, checkpoint);
        }
    }
    if (jointStarts) {
        startJoint(step, checkpoint);
    } else if (!stageAt(setup_.groups[jointGroup_].stages, step).takesWholeModel()) {
        joint_.reset();
    }
    if (joint_ && !std::ranges::all_of(separate_, [](const auto& parts) { return parts.empty(); })) {
        throw InputError("groups", "a second-order optimizer takes all unfrozen parameters as one group");
    }
}

void Updater::startGroup(std::size_t group, const Stage& stage, const StoredTensors* checkpoint) {
    const Slice& slice = state_.slice(group);
    const auto savedCounts = [&](std::size_t member) {
        const std::string key = optimizerKey(slice.members[member].name, stage.kind(), countsSlot);
        return checkpoint && checkpoint->contains(key) ? checkpoint->at(key).bytes : std::string_view();
    };
    const auto make = stage.kind().traits.reach == Reach::EachMatrix ? makeMuon : makeRuleOptimizer;
    for (std::size_t first = 0, end = 1; end <= slice.members.size(); ++end) {
        if (end == slice.members.size() || savedCounts(end) != savedCounts(first)) {
            separate_[group].push_back(make(stage.optimizer, slice.part(std::exchange(first, end), end)));
            if (checkpoint) {
                separate_[group].back()->restore(*checkpoint);
            }
        }
    }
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
    for (const auto& parts : separate_) {
        for (const auto& optimizer : parts) {
            optimizer->save(checkpoint);
        }
    }
    if (joint_) {
        joint_->save(checkpoint);
    }
}

void Updater::prepare(const ScheduleTable& table, Step first, Step length) {
    if (changesAt(first)) {
        start(first, nullptr);
    }
    blockStart_ = first;
    onHost_.clear();
    jointValues_.clear();
    Numbers all;
    for (Step step = first; step < first + length; ++step) {
        std::vector<Coefficients>& row = onHost_.emplace_back();
        for (std::size_t i = 0; i < separate_.size(); ++i) {
            for (const auto& optimizer : separate_[i]) {
                const Coefficients& k =
                    row.emplace_back(optimizer->next(step, table.values(setup_.groups[i], step)));
                if (!fused_) {
                    all.insert(all.end(), k.begin(), k.end());
                }
            }
        }
        if (joint_) {
            jointValues_.push_back(table.values(setup_.groups[jointGroup_], step));
        }
    }
    if (!all.empty()) {
        onDevice_ =
            at::tensor(all, at::kDouble).view({length, -1, mostCoefficients}).to(state_.gradient().options());
    }
}

void Updater::update(Step step, const at::Tensor& loss) {
    const auto row = static_cast<std::size_t>(step - blockStart_);
    if (joint_) {
        joint_->update(step, jointValues_[row], loss);
        return;
    }
    if (const auto limit = setup_.task.clipNorm) {
        clipGradient(state_, *limit);
    }
    std::size_t column = 0;
    for (const auto& parts : separate_) {
        for (const auto& optimizer : parts) {
            if (fused_) {
                optimizer->updateOnHost(onHost_[row][column]);
            } else {
                optimizer->updateWithTensors(
                    onDevice_.select(0, step - blockStart_).select(0, static_cast<std::int64_t>(column)));
            }
            ++column;
        }
    }
}

} // namespace lrlab
