#include "core/engine/run_state.h"

#include "core/base/input_error.h"
#include "core/engine/tensor_files.h"
#include "core/store/checkpoint.h"

namespace lrlab {

RunState::RunState(RunSetup runSetup, TaskInfo taskInfo, const Dataset* dataset, c10::Device device,
                   std::string_view checkpoint)
    : setup(std::move(runSetup)), info(std::move(taskInfo)),
      data(dataset ? std::optional(*dataset) : std::nullopt),
      state(info.model, setup.groups, setup.task.seed, device),
      objective(makeObjective(setup.task, info, dataset, state)), updater(setup, state, *objective),
      step(setup.resumesAt.value_or(0)), table(setup.groups, step) {
    if (data) {
        order.emplace(setup.task, info.data);
    }
    if (setup.resumesAt) {
        under("checkpoint", [&] { resume(checkpoint); });
        return;
    }
    if (setup.task.model.find("weights")) {
        loadStartingWeights(state, setup, info.model);
    }
    if (setup.task.ema) {
        average.emplace(state, *setup.task.ema);
    }
}

void RunState::resume(std::string_view file) {
    const Checkpoint checkpoint = parseCheckpoint(file);
    if (checkpoint.header.step != step) {
        throw InputError("",
                         cat("expected one of step ", step, ", got one of step ", checkpoint.header.step));
    }
    StoredTensors model;
    for (const auto& [key, tensor] : checkpoint.tensors) {
        if (key.starts_with(modelPrefix)) {
            model[key.substr(std::string_view(modelPrefix).size())] = tensor;
        }
    }
    loadModel(state, setup.groups, model);
    updater.restore(step, checkpoint.tensors);
    if (setup.task.ema) {
        average.emplace(state, *setup.task.ema).restore(checkpoint.tensors);
    }
}

std::string RunState::checkpointFile() const {
    NamedTensors tensors;
    for (const auto& [name, tensor] : state.tensors()) {
        tensors[modelPrefix + name] = tensor;
    }
    updater.save(tensors);
    if (average) {
        average->save(tensors);
    }
    return tensorFile(tensors, checkpointMetadata(checkpointHeader(setup.task, info.data, step)));
}

const GroupIndices& RunState::sampledGroups(Step at) {
    sampled_.clear();
    for (std::size_t i = 0; setup.statisticsEvery > 0 && i < setup.groups.size(); ++i) {
        // A group that is not updated at every step is sampled at its first update after each mark.
        const Step interval = updater.interval(i);
        const Step thawsAt = setup.groups[i].thawsAt;
        if (at >= thawsAt && (at + 1) % interval == 0 &&
            (at % setup.statisticsEvery < interval || at - interval < thawsAt)) {
            sampled_.push_back(i);
        }
    }
    return sampled_;
}

GroupSample RunState::sampleOf(Step at, std::size_t group, const GroupSums& sums) const {
    double size = 0;
    for (const Slice::Member& member : state.slice(group).members) {
        size += static_cast<double>(member.size());
    }
    GroupSample sample{.step = at,
                       .group = group,
                       .gradientNorm = std::sqrt(sums.gradient),
                       .updateRatio = sums.weights > 0 ? std::sqrt(sums.update / sums.weights) : std::nan(""),
                       .stepSize = std::sqrt(sums.update / size)};
    if (sums.estimate > 0) {
        sample.chosenRate = sums.estimate * table.values(setup.groups[group], at)[Channel::Lr];
    }
    return sample;
}

} // namespace lrlab
