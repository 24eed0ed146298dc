#include "core/lab/searches.h"

#include <utility>

namespace lrlab {

void Searches::findRate(const PlanPtr& plan, const SweepOptions& options) {
    engines_.prepare(*plan);
    auto finder = std::make_shared<RateFinder>(plan, engines_.sender(), options,
                                               retrainer_.branchFor(*plan, options.from));
    dropFinder();
    finder_ = std::move(finder);
    followFinder();
    work_.begin({.experiment = finder_, .kind = WorkKind::RangeTest, .onNews = [this] { followFinder(); }});
}

void Searches::adoptCurve(Sweep curve, std::string fileName) {
    dropFinder();
    const Suggestion suggestion = suggestPeak(curve);
    setFinding(Finding{.suggestion = suggestion, .curve = std::move(curve), .fileName = std::move(fileName)});
    host_.notify(LabChange::State);
}

void Searches::dropFinder() {
    if (const auto dropped = std::exchange(finder_, nullptr)) {
        dropped->abandon();
    }
    work_.setLatest(WorkKind::Run);
}

void Searches::followFinder() {
    if (finder_) {
        setFinding(Finding{finder_->suggestion(), finder_->options().variable, finder_->design()});
    }
}

void Searches::setFinding(std::optional<Finding> finding) {
    const auto shading = [this] {
        const Suggestion found = finding_ ? finding_->suggestion : Suggestion();
        return std::tuple(found.low, found.high, finding_ ? finding_->design : nullptr);
    };
    const auto before = shading();
    finding_ = std::move(finding);
    if (shading() != before) {
        host_.notify(LabChange::Finding);
    }
}

void Searches::startMap(const PlanPtr& plan, std::vector<MapAxis> axes, bool refines) {
    engines_.prepare(*plan);
    auto started = std::make_shared<LossMap>(plan, std::move(axes), engines_.sender());
    if (map()) {
        maps_.back()->abandon();
    }
    if (!refines) {
        maps_.clear();
    }
    work_.begin({maps_.emplace_back(std::move(started)), WorkKind::Map});
}

void Searches::continueMap() {
    if (map() && map()->done()) {
        engines_.prepare(*map()->design());
        work_.begin({maps_.back(), WorkKind::Map});
    }
}

void Searches::stopMap() {
    if (map()) {
        maps_.back()->stop();
        host_.notify(LabChange::Progress);
    }
}

void Searches::leaveMap() {
    if (mapIsRefined()) {
        maps_.back()->abandon();
        maps_.pop_back();
        work_.setLatest(WorkKind::Map);
        host_.notify(LabChange::State);
    }
}

void Searches::clear() {
    dropFinder();
    if (map()) {
        maps_.back()->abandon();
    }
    maps_.clear();
    setFinding({});
}

} // namespace lrlab
