#pragma once

#include "core/experiments/loss_map.h"
#include "core/experiments/rate_finder.h"
#include "core/experiments/retrainer.h"
#include "core/lab/engine_access.h"
#include "core/lab/finding.h"

namespace lrlab {

/// The project's range tests and maps, of which one each is shown. They run beside any run in progress.
class Searches {
public:
    /// By their numbers, which rise in the order that they were made in.
    using RangeTests = std::map<int, std::shared_ptr<const RangeTest>>;
    using Maps = std::map<int, std::shared_ptr<LossMap>>;

    Searches(LabHost& host, WorkList& work, EngineAccess& engines, const Retrainer& retrainer)
        : host_(host), work_(work), engines_(engines), retrainer_(retrainer) {}

    /// With `replaces`, the last one that was made here is not kept. Throws an InputError as `RateFinder`
    /// does.
    void findRate(const PlanPtr& plan, const SweepOptions& options, bool replaces = false);
    /// Shows a curve that was made elsewhere in the range tests' place.
    void adoptCurve(Sweep curve, std::string fileName);
    /// The last that was started, which may have ended.
    const RateFinder* finder() const { return finder_.get(); }
    const std::optional<Finding>& finding() const { return finding_; }
    const RangeTests& rangeTests() const { return tests_; }
    /// The number of the one that is shown, or 0.
    int shownTest() const { return shownTest_; }
    void showTest(int number);
    void removeShownTest();

    /// Starts a map and shows it. Throws as `LossMap` does.
    void startMap(const PlanPtr& plan, std::vector<MapAxis> axes, bool refines);
    /// Throws an InputError when its data or first weights have changed.
    void continueMap();
    void stopMap();
    /// Goes back from a refined map to the one that it came from.
    void leaveMap() { showMap(refined_.at(shownMap_)); }
    /// The one that is shown; else null.
    const LossMap* map() const { return shownMap_ == 0 ? nullptr : maps_.at(shownMap_).get(); }
    bool mapIsRefined() const {
        return refined_.contains(shownMap_) && maps_.contains(refined_.at(shownMap_));
    }
    const Maps& maps() const { return maps_; }
    int shownMap() const { return shownMap_; }
    /// Only the one that is shown runs, so this stops any other.
    void showMap(int number);
    void removeShownMap();

    /// These show one that was stored, and return its number.
    int add(RangeTest test);
    int add(std::shared_ptr<LossMap> map);
    void clear();

private:
    /// It is kept only if it had ended.
    void dropFinder();
    void followFinder();
    void setFinding(std::optional<Finding> finding);

    LabHost& host_;
    WorkList& work_;
    EngineAccess& engines_;
    const Retrainer& retrainer_;
    int lastNumber_ = 0;
    std::shared_ptr<RateFinder> finder_;
    int finderNumber_ = 0;
    RangeTests tests_;
    int shownTest_ = 0;
    std::optional<Finding> finding_;
    Maps maps_;
    int shownMap_ = 0;
    /// For a map that refines another, that one's number.
    std::map<int, int> refined_;
};

} // namespace lrlab
