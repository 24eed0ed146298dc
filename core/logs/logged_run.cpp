#include "core/logs/logged_run.h"

#include <algorithm>
#include <utility>

namespace lrlab {
namespace {

enum class Likeness : std::uint8_t { Same, Other, SameSoFar };

/// By the first half of the old rates and losses, since a restart may have replaced the rest.
Likeness likenessOf(const LogContent& old, const LogContent& fresh) {
    const LogRoles oldRoles = rolesOf(old);
    const LogRoles freshRoles = rolesOf(fresh);
    Likeness likeness = Likeness::Same;
    for (const Meaning meaning : {Meaning::Rate, Meaning::Loss}) {
        if (oldRoles.of(meaning).empty()) {
            continue;
        }
        const Series& before = old.find(oldRoles.of(meaning).front())->points;
        const LoggedSeries* namesake = fresh.find(oldRoles.of(meaning).front());
        const Strings& counterpart = freshRoles.of(meaning);
        const LoggedSeries* now =
            namesake || counterpart.empty() ? namesake : fresh.find(counterpart.front());
        for (Step index = 0; 2 * index < before.size(); index += 1 + before.size() / 2000) {
            if (!now || now->points.end() <= before.stepAt(index)) {
                likeness = now || fresh.allSeries().size() < old.allSeries().size() ? Likeness::SameSoFar
                                                                                    : Likeness::Other;
                break;
            }
            const std::optional<double> value = now->points.at(before.stepAt(index));
            if (!value || std::abs(*value - before.values()[index]) > 1e-5 * std::abs(*value)) {
                return Likeness::Other;
            }
        }
    }
    return likeness;
}

} // namespace

LogPtr LoggedRun::take(const LogNews& news) {
    failure_ = news.runs.empty() ? news.failure : "its folder now has several runs";
    share_ = news.share;
    if (!failure_.empty()) {
        return nullptr;
    }
    if (news.startsOver) {
        fresh_.emplace();
    }
    if (fresh_ && content_.empty()) {
        content_ = std::move(*std::exchange(fresh_, std::nullopt));
        result_.forget();
    }
    (fresh_ ? *fresh_ : content_).add(news);
    const Likeness likeness = !fresh_                             ? Likeness::Same
                              : news.share < 1 || fresh_->empty() ? Likeness::SameSoFar
                                                                  : likenessOf(content_, *fresh_);
    // As while a file is being copied over.
    if (likeness == Likeness::SameSoFar) {
        return nullptr;
    }
    LogPtr other = likeness == Likeness::Other
                       ? std::make_shared<LoggedRun>(LogSettings{settings.address, settings.choices})
                       : nullptr;
    LoggedRun& holder = other ? *other : *this;
    if (fresh_) {
        holder.content_ = std::move(*std::exchange(fresh_, std::nullopt));
        holder.result_.forget();
    }
    holder.share_ = news.share;
    holder.isPartial_ = news.share < 1;
    holder.heardAt_ = Clock::now();
    holder.ageThen_ = news.age;
    ++holder.edition_;
    if (other) {
        settings.address = {};
        settings.locksPast = false;
        stopFollowing("another run has taken the place of its log");
    }
    return other;
}

void LoggedRun::startFollowing() {
    isFollowed_ = true;
    share_ = 0;
    failure_.clear();
}

void LoggedRun::stopFollowing(std::string reason) {
    isFollowed_ = false;
    failure_ = std::move(reason);
    fresh_.reset();
}

double LoggedRun::secondsSinceWritten() const {
    return ageThen_ + std::chrono::duration<double>(Clock::now() - heardAt_).count();
}

bool LoggedRun::isInProgress() const {
    // TensorBoard's writer saves every two minutes, and a Trainer with no other log only at its checkpoints.
    constexpr double usualSilence = 600;
    const bool isWhole = content_.facts().hasEnded || (length() > 0 && result()->steps() >= length());
    return isFollowed_ && failure_.empty() && !isWhole &&
           secondsSinceWritten() < std::max(usualSilence, 3 * content_.clock().longestWait());
}

std::optional<double> LoggedRun::secondsLeft(Step total) const {
    const std::optional<double> pace = content_.clock().secondsPerStep();
    const Step steps = result()->steps();
    if (!pace || total <= steps) {
        return std::nullopt;
    }
    const double each = *pace / static_cast<double>(placing().stride);
    return std::max(0.0, each * static_cast<double>(total - steps) -
                             std::min(secondsSinceWritten(), content_.clock().longestWait()));
}

std::optional<RunStatus> LoggedRun::statusNow() const {
    const RunResult& shown = *result();
    if (isInProgress() || (isPartial_ && isFollowed_)) {
        return std::nullopt;
    }
    if (!std::isfinite(shown.series(metric::loss).last().value_or(0))) {
        return RunStatus::Diverged;
    }
    // Its last entry may come some steps before its last.
    const Series& loss = shown.series(metric::loss);
    const Step spacing = loss.size() > 1 ? loss.end() - 1 - loss.stepAt(loss.size() - 2) : 0;
    return isPartial_ || shown.steps() == 0 || shown.steps() + spacing < length() ? RunStatus::Stopped
                                                                                  : RunStatus::Finished;
}

bool LoggedRun::refresh(std::optional<Step> designEpoch) {
    const std::tuple source(edition_, settings.choices, designEpoch);
    const bool isNew = std::exchange(shown_, source) != source;
    if (isNew) {
        roles_ = rolesOf(content_, settings.choices);
        result_.update(content_, roles_,
                       settings.choices.epochSteps ? settings.choices.epochSteps : designEpoch);
    }
    return result_.setStatus(statusNow()) || isNew;
}

} // namespace lrlab
