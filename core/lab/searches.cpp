#include "core/lab/searches.h"

#include "core/base/input_error.h"

#include <utility>

namespace lrlab {
namespace {

template <class Numbered> int newestOf(const Numbered& all) { return all.empty() ? 0 : all.rbegin()->first; }

} // namespace

void Searches::findRate(const PlanPtr& plan, const SweepOptions& options, bool replaces) {
    engines_.prepare(*plan);
    auto finder = std::make_shared<RateFinder>(plan, engines_.sender(), options,
                                               retrainer_.branchFor(*plan, options.from));
    constexpr double soonRepeated = 10;
    const bool isCheap = tests_.contains(finderNumber_) && tests_.at(finderNumber_)->seconds < soonRepeated;
    tests_.erase(replaces && isCheap && shownTest_ == finderNumber_ ? finderNumber_ : 0);
    dropFinder();
    finder_ = std::move(finder);
    shownTest_ = finderNumber_ = ++lastNumber_;
    followFinder();
    work_.begin({.experiment = finder_, .kind = WorkKind::RangeTest, .onNews = [this] { followFinder(); }});
}

void Searches::adoptCurve(Sweep curve, std::string fileName) {
    dropFinder();
    shownTest_ = 0;
    const Suggestion suggestion = suggestPeak(curve);
    setFinding(Finding{.suggestion = suggestion, .curve = std::move(curve), .fileName = std::move(fileName)});
    host_.notify(LabChange::State);
}

void Searches::dropFinder() {
    if (const auto dropped = std::exchange(finder_, nullptr)) {
        tests_.erase(dropped->done() && !dropped->failure() ? 0 : finderNumber_);
        dropped->abandon();
    }
    finderNumber_ = 0;
    work_.setLatest(WorkKind::Run);
}

void Searches::followFinder() {
    if (!finder_) {
        return;
    }
    const auto& test = tests_[finderNumber_] = std::make_shared<const RangeTest>(finder_->report());
    if (shownTest_ == finderNumber_) {
        setFinding(Finding{test->suggestion, test->options.variable, test});
    }
}

void Searches::showTest(int number) {
    shownTest_ = number;
    const auto test = number == 0 ? nullptr : tests_.at(number);
    setFinding(test ? std::optional(Finding{test->suggestion, test->options.variable, test}) : std::nullopt);
    host_.notify(LabChange::State);
}

void Searches::removeShownTest() {
    if (shownTest_ == finderNumber_) {
        dropFinder();
    }
    tests_.erase(shownTest_);
    showTest(newestOf(tests_));
}

void Searches::setFinding(std::optional<Finding> finding) {
    const auto shading = [this] {
        const Suggestion found = finding_ ? finding_->suggestion : Suggestion();
        return std::tuple(found.low, found.high,
                          finding_ && finding_->test ? finding_->test->design : nullptr);
    };
    const auto before = shading();
    finding_ = std::move(finding);
    if (shading() != before) {
        host_.notify(LabChange::Finding);
    }
}

void Searches::startMap(const PlanPtr& plan, std::vector<MapAxis> axes, bool refines) {
    engines_.prepare(*plan);
    const auto started = std::make_shared<LossMap>(plan, std::move(axes), engines_.sender());
    const int before = shownMap_;
    refined_[add(started)] = refines ? before : 0;
    work_.begin({started, WorkKind::Map});
}

void Searches::continueMap() {
    if (map() && map()->done()) {
        if (startHasChanged(*map()->design(), map()->startEdition())) {
            throw InputError("", "the weights that this map starts from have changed since");
        }
        engines_.prepare(*map()->design());
        work_.begin({maps_.at(shownMap_), WorkKind::Map});
    }
}

void Searches::stopMap() {
    if (map()) {
        maps_.at(shownMap_)->stop();
        host_.notify(LabChange::Progress);
    }
}

void Searches::showMap(int number) {
    if (map() && number != shownMap_) {
        maps_.at(shownMap_)->abandon();
    }
    shownMap_ = number;
    work_.setLatest(number == 0 ? WorkKind::Run : WorkKind::Map);
    host_.notify(LabChange::State);
}

void Searches::removeShownMap() {
    if (map()) {
        maps_.at(shownMap_)->abandon();
        maps_.erase(std::exchange(shownMap_, 0));
        showMap(newestOf(maps_));
    }
}

int Searches::add(RangeTest test) {
    tests_[++lastNumber_] = std::make_shared<const RangeTest>(std::move(test));
    showTest(lastNumber_);
    return lastNumber_;
}

int Searches::add(std::shared_ptr<LossMap> map) {
    if (shownMap_ != 0) {
        maps_.at(shownMap_)->abandon();
    }
    maps_[shownMap_ = ++lastNumber_] = std::move(map);
    return lastNumber_;
}

void Searches::clear() {
    dropFinder();
    if (map()) {
        maps_.at(shownMap_)->abandon();
    }
    tests_.clear();
    maps_.clear();
    refined_.clear();
    shownTest_ = shownMap_ = 0;
    setFinding({});
}

} // namespace lrlab
