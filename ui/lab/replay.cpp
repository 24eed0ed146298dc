#include "ui/lab/replay.h"

namespace lrlab::ui {

Replay::Replay(const Lab& lab, QObject* parent) : Playhead(parent), lab_(lab) {
    const auto check = [this] {
        if (newest_ != 0 && (!entry() || lab_.runs().front().result->id > newest_)) {
            end();
        }
    };
    connect(&lab, &Lab::runsChanged, this, check);
    connect(&lab, &Lab::updated, this, check);
}

bool Replay::canReplay(const RunEntry& entry) {
    return entry.visible && entry.result->done() && entry.result->steps() > 1;
}

void Replay::begin(const RunEntry& entry) {
    result_ = entry.result;
    newest_ = lab_.runs().front().result->id;
    setLastStep(entry.designStep(entry.result->steps()) - 1);
    seek(0);
    setPlaying(true);
}

void Replay::end() {
    result_.reset();
    newest_ = 0;
    setPlaying(false);
}

const RunEntry* Replay::entry() const {
    const auto found = std::ranges::find(lab_.runs(), result_.lock(), &RunEntry::result);
    return found != lab_.runs().end() && found->visible ? &*found : nullptr;
}

} // namespace lrlab::ui
