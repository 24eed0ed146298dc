#include "ui/schedule/quantity_lane.h"

#include "core/analysis/smoothing.h"
#include "ui/base/qt_text.h"
#include "ui/schedule/seed_lines.h"
#include "ui/theme/theme.h"

namespace lrlab::ui {
namespace {

bool isCrowded(const Polyline& marks) { return marks.steps.size() > 25; }

} // namespace

QCPScatterStyle diamondsOf(const Polyline& validated, const QColor& color) {
    const bool crowded = isCrowded(validated);
    return {QCPScatterStyle::ssDiamond, QPen(colors().surface, crowded ? 0.5 : 1), color,
            crowded ? 7.0 : 11.0};
}

QuantityLane::QuantityLane(Quantity quantity, Plot& plot)
    : quantity_(std::move(quantity)), rect_(plot.addLane(qt(quantity_.name))) {}

void QuantityLane::beginFrame(double smoothing) {
    const bool resmoothed = std::exchange(smoothing_, smoothing) != smoothing;
    std::erase_if(known_, [&](const auto& run) { return resmoothed || !run.second.inUse; });
    for (auto& [run, known] : known_) {
        known.inUse = false;
    }
}

const RunLines::Lines& QuantityLane::linesOf(const ShownRun& shown, const RunLines::View& view) {
    auto found = known_.find(shown.result->id);
    if (found == known_.end()) {
        found = known_.emplace(shown.result->id, Known{{quantity_, smoothing_}}).first;
    }
    found->second.inUse = true;
    return found->second.lines.in(shown, view);
}

const Numbers& QuantityLane::smoothed(const RunResult& result) const {
    static const Numbers none;
    const auto found = known_.find(result.id);
    return found == known_.end() ? none : found->second.lines.smoothed();
}

void QuantityLane::drawRaw(GraphPool& graphs, const RunLines::Lines& lines, const QColor& color) const {
    graphs.draw(rect_, lines.raw, QPen(color, 1));
}

void QuantityLane::drawRun(GraphPool& graphs, const RunLines::Lines& lines, const QColor& color,
                           double width) const {
    graphs.draw(rect_, lines.smooth, QPen(color, width, Qt::SolidLine, Qt::RoundCap));
    graphs
        .draw(rect_, lines.validated,
              QPen(color, width, lines.smooth.steps.empty() ? Qt::SolidLine : Qt::NoPen))
        ->setScatterStyle(diamondsOf(lines.validated, color));
    if (!lines.averaged.steps.empty()) {
        // Hollow, so that the diamond shows through where both sets of weights score alike.
        graphs.draw(rect_, lines.averaged, QPen(color, 1, Qt::DashLine))
            ->setScatterStyle({QCPScatterStyle::ssCircle, QPen(color, 1.5), QBrush(),
                               isCrowded(lines.averaged) ? 7.0 : 12.0});
    }
}

void QuantityLane::drawSeeds(GraphPool& graphs, const RunEntry& entry, const RunLines::View& view,
                             const QColor& color, double width) const {
    const std::vector<ResultPtr> seeds = entry.seeds();
    std::vector<const Numbers*> ofSeeds;
    ofSeeds.reserve(seeds.size());
    for (const ResultPtr& seed : seeds) {
        ofSeeds.push_back(&smoothed(*seed));
    }
    const SeedLines lines = seedLines(quantity_, entry, seeds, ofSeeds, view);
    const Envelope& band = lines.trained.mean.steps.empty() ? lines.validated : lines.trained;
    graphs.drawBand(rect_, band.low, band.high, withAlpha(color, 0.2));
    drawRun(graphs, {{}, lines.trained.mean, lines.validated.mean, lines.averaged.mean}, color, width);
}

std::string QuantityLane::trainedReadout(const RunEntry& entry, Step step) const {
    const Series& trained = entry.result->series(quantity_.trained);
    const Step index = trained.countBefore(step);
    if (index >= trained.size()) {
        return {};
    }
    const std::vector<ResultPtr> seeds = entry.seeds();
    Numbers values;
    for (const ResultPtr& seed : seeds) {
        if (index < std::ssize(smoothed(*seed)) &&
            (seed->status != RunStatus::Diverged || seeds.size() == 1)) {
            values.push_back(smoothed(*seed)[index]);
        }
    }
    const auto text = [this](double value) { return brief(quantity_.shown(value)) + quantity_.unit; };
    const std::string raw = text(trained.values()[index]);
    if (values.size() > 1) {
        return cat(text(mean(values)), " (", text(std::ranges::min(values)), " to ",
                   text(std::ranges::max(values)), ")");
    }
    return values.empty() || text(values.front()) == raw ? raw
                                                         : cat(text(values.front()), " (raw ", raw, ")");
}

QString QuantityLane::readout(const RunEntry& entry, Step step) const {
    Strings parts;
    if (const std::string trained = trainedReadout(entry, step); !trained.empty()) {
        parts.push_back(cat(quantity_.name, " ", trained));
    }
    const Series& validated = entry.result->series(quantity_.validated);
    if (!validated.empty()) {
        const Step after = std::min(validated.countBefore(step), validated.size() - 1);
        const bool isLate = after > 0 && step - validated.stepAt(after - 1) < validated.stepAt(after) - step;
        const Step nearest = isLate ? after - 1 : after;
        parts.push_back(cat("val ", parts.empty() ? quantity_.name + " " : "",
                            brief(quantity_.shown(validated.values()[nearest])), quantity_.unit,
                            " after step ", grouped(entry.designStep(validated.stepAt(nearest)))));
        if (const auto averaged =
                entry.result->series(metric::averaged(quantity_.validated)).at(validated.stepAt(nearest))) {
            parts.push_back(cat("averaged ", brief(quantity_.shown(*averaged)), quantity_.unit));
        }
    }
    return qt(join(parts, " · "));
}

} // namespace lrlab::ui
