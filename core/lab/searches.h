#pragma once

#include "core/experiments/loss_map.h"
#include "core/experiments/rate_finder.h"
#include "core/experiments/retrainer.h"
#include "core/lab/engine_access.h"
#include "core/lab/finding.h"

namespace lrlab {

/// The latest range test and the maps. They run beside any run in progress.
class Searches {
public:
    Searches(LabHost& host, WorkList& work, EngineAccess& engines, const Retrainer& retrainer)
        : host_(host), work_(work), engines_(engines), retrainer_(retrainer) {}

    /// Throws an InputError as `RateFinder` does.
    void findRate(const PlanPtr& plan, const SweepOptions& options);
    /// Puts a curve that was made elsewhere in the range test's place.
    void adoptCurve(Sweep curve, std::string fileName);
    const RateFinder* finder() const { return finder_.get(); }
    const std::optional<Finding>& finding() const { return finding_; }

    /// Starts a map, which `refines` the one shown or replaces them all. Throws as `LossMap` does.
    void startMap(const PlanPtr& plan, std::vector<MapAxis> axes, bool refines);
    void continueMap();
    void stopMap();
    /// Goes back from a refined map to the one that it came from.
    void leaveMap();
    /// The last that was started and not left; else null.
    const LossMap* map() const { return maps_.empty() ? nullptr : maps_.back().get(); }
    bool mapIsRefined() const { return maps_.size() > 1; }

    void clear();

private:
    void dropFinder();
    void followFinder();
    void setFinding(std::optional<Finding> finding);

    LabHost& host_;
    WorkList& work_;
    EngineAccess& engines_;
    const Retrainer& retrainer_;
    std::shared_ptr<RateFinder> finder_;
    std::optional<Finding> finding_;
    std::vector<std::shared_ptr<LossMap>> maps_;
};

} // namespace lrlab
