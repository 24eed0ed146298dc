#include "ui/schedule/seed_lines.h"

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

SeedLines seedLines(const Quantity& quantity, const ShownRun& shown, const std::vector<ResultPtr>& seeds,
                    const std::vector<const Numbers*>& smoothed, const RunLines::View& view) {
    const auto diverged = [](const ResultPtr& seed) { return seed->status == RunStatus::Diverged; };
    std::vector<std::size_t> used;
    const RunResult* longest = nullptr;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
        if (!diverged(seeds[i]) || std::ranges::all_of(seeds, diverged)) {
            used.push_back(i);
            longest = longest && longest->steps() >= seeds[i]->steps() ? longest : seeds[i].get();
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
        Numbers values;
        for (const std::size_t i : used) {
            if (const Step index = seeds[i]->series(quantity.trained).countBefore(step);
                index < std::ssize(*smoothed[i])) {
                values.push_back(quantity.shown(smoothed[i]->at(index)));
            }
        }
        add(lines.trained, view.scale.placeOf(shown, step), values);
    }
    // Counted from the last, which matters most.
    const Series& validated = longest->series(quantity.validated);
    const Step stride = validated.size() / 100 + 1;
    for (Step index = (validated.size() + stride - 1) % stride; index < validated.size(); index += stride) {
        const Step step = validated.stepAt(index);
        for (const auto& [envelope, name] : {std::pair(&lines.validated, quantity.validated),
                                             {&lines.averaged, metric::averaged(quantity.validated)}}) {
            Numbers values;
            for (const std::size_t i : used) {
                if (const std::optional<double> value = seeds[i]->series(name).at(step)) {
                    values.push_back(quantity.shown(*value));
                }
            }
            add(*envelope, view.scale.placeOf(shown, step), values);
        }
    }
    return lines;
}

} // namespace lrlab::ui
