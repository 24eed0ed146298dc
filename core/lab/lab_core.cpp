#include "core/lab/lab_core.h"

namespace lrlab {

LabCore::LabCore(LabHost& owner) : host(owner) {
    access.onRestart = [this] {
        live.retrainer().stopFollowing();
        live.retrainer().forgetEngine();
        forks.forgetPrefix();
    };
}

void LabCore::receive(const Event& event) {
    if (const auto* hello = std::get_if<event::Hello>(&event)) {
        live.retrainer().setCanSteer(hello->can("hold"));
    }
    const bool wasBlank =
        runs.current() && runs.current()->result->steps() == runs.current()->result->inheritedSteps;
    for (const RunEntry& entry : runs) {
        if (std::string device = host.deviceOf(entry.result->id); !device.empty()) {
            runs.change(entry.number).deviceName = std::move(device);
        }
    }
    work.receive(event);
    live.update();
    const bool firstStepsShow = wasBlank && runs.current() && &runs.current()->drawn() == runs.current();
    host.notify(firstStepsShow || std::holds_alternative<event::Ended>(event) ? LabChange::Milestone
                                                                              : LabChange::Progress);
}

void LabCore::forgetEngine() {
    live.retrainer().forgetEngine();
    work.forgetHello();
}

void LabCore::loseEngines(const std::string& reason) {
    work.fail(reason);
    live.retrainer().stopFollowing();
    live.update();
    live.retrainer().forgetEngine();
    host.notify(LabChange::State);
}

void LabCore::stop() {
    live.retrainer().stopFollowing();
    work.stop();
}

void LabCore::setAside() {
    live.dropCurrent();
    live.retrainer().setRun(nullptr);
    probes.clear();
    searches.clear();
    tunings.clear();
    stop();
    forks.forgetPrefix();
    runs.hideOtherData();
    host.notify(LabChange::State);
}

} // namespace lrlab
