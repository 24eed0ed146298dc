#include "ui/plots/seed_lines.h"

#include "core/analysis/smoothing.h"

namespace lrlab::ui {
namespace {

void add(Envelope& envelope, double place, const Numbers& values) {
    if (values.empty()) {
        return;
    }
    for (const auto& [line, value] :
         {std::pair(&envelope.low, std::ranges::min(values)), std::pair(&envelope.mean, mean(values)),
          std::pair(&envelope.high, std::ranges::max(values))}) {
        line->steps.push_back(place);
        line->values.push_back(value);
    }
}

} // namespace

SeedLines seedLines(const ShownRun& shown, const std::vector<RunPtr>& seeds,
                    const std::vector<const Numbers*>& smoothed, const RunLines::View& view) {
    const auto diverged = [](const RunPtr& run) { return run->record().status == RunStatus::Diverged; };
    std::vector<std::size_t> used;
    const RunRecord* longest = nullptr;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
        if (!diverged(seeds[i]) || std::ranges::all_of(seeds, diverged)) {
            used.push_back(i);
            longest =
                longest && longest->steps() >= seeds[i]->record().steps() ? longest : &seeds[i]->record();
        }
    }
    SeedLines lines;
    if (!longest) {
        return lines;
    }
    const Step first = std::max<Step>(0, view.scale.stepAt(shown, static_cast<double>(view.range.first)) - 1);
    const Step last =
        std::min(longest->steps() - 1, view.scale.stepAt(shown, static_cast<double>(view.range.last)) + 1);
    const Step points = std::clamp<Step>(last - first, 1, view.pixels / 2);
    for (Step point = 0; point <= points && first <= last; ++point) {
        const Step step = first + (last - first) * point / points;
        Numbers losses;
        for (const std::size_t i : used) {
            if (step < std::ssize(*smoothed[i])) {
                losses.push_back(smoothed[i]->at(step));
            }
        }
        add(lines.loss, view.scale.placeOf(shown, step), losses);
    }
    // Counted from the last, which matters most.
    const std::size_t count = longest->validations.size();
    const std::size_t stride = count / 100 + 1;
    for (std::size_t index = (count + stride - 1) % stride; index < count; index += stride) {
        Numbers losses;
        Numbers accuracies;
        for (const std::size_t i : used) {
            if (const auto& own = seeds[i]->record().validations; index < own.size()) {
                losses.push_back(own[index].loss);
                accuracies.push_back(100 * own[index].accuracy);
            }
        }
        const double place = view.scale.placeOf(shown, longest->validations[index].step);
        add(lines.validationLoss, place, losses);
        add(lines.accuracy, place, accuracies);
    }
    return lines;
}

} // namespace lrlab::ui
