#include "ui/lab/engines.h"

#include "core/base/input_error.h"
#include "core/client/engine_kinds.h"
#include "ui/base/qt_text.h"
#include "ui/lab/saved_engines.h"

#include <QFileInfo>

namespace lrlab::ui {
namespace {

Strings inShell(const std::string& line) { return {"/bin/sh", "-c", line}; }

} // namespace

Engines::Engines(QStringList builtIn, QString chosen, std::function<void(const Event&)> receive)
    : builtIn_(std::move(builtIn)), chosen_(std::move(chosen)), receive_(std::move(receive)) {
    soon_.setSingleShot(true);
    connect(&soon_, &QTimer::timeout, this, &Engines::deliver);
}

Strings Engines::commandOf(const QString& id) const {
    if (engineName(id).empty() && script_.path.empty()) {
        Strings words;
        for (const QString& word : builtIn_ + QStringList{"--device", id}) {
            words.push_back(QFile::encodeName(word).toStdString());
        }
        return words;
    }
    if (engineName(id).empty()) {
        const std::string package =
            pythonPackageFolder(QFileInfo(builtIn_.first()).absolutePath().toStdString());
        return inShell(cat("exec ", pythonEngineCommand(script_.interpreter, package, script_.path),
                           " --device ", shellWord(id.toStdString())));
    }
    const std::optional<Spec> engine = savedEngine(id);
    if (!engine) {
        throw InputError("", "it is no longer in the settings");
    }
    return inShell(engineCommand(*engine, script_.path));
}

void Engines::launch(const QString& id) {
    const std::optional<Spec> engine = savedEngine(id);
    lost_.remove(id);
    for (std::int64_t copies = std::ranges::count(workers_, id, &Worker::id);
         copies < (engine ? engineCopies(*engine) : 1); ++copies) {
        launchOne(id);
    }
}

void Engines::launchOne(const QString& id) {
    const auto member = std::make_shared<EnginePool::MemberId>();
    auto* process = new EngineWatcher(
        [this, member](const Event& event) {
            pool_.receive(*member, event);
            deliver();
            if (std::holds_alternative<event::Hello>(event)) {
                emit changed();
            }
        },
        this);
    *member = pool_.add(engineName(id), [process](const Request& request) { process->send(request); });
    workers_.push_back({id, *member, process});
    connect(process, &EngineWatcher::logged, this, &Engines::logged);
    connect(process, &EngineWatcher::lost, this,
            [this, member](const QString& reason) { lose(*member, reason); });
    process->start([&] { return commandOf(id); });
}

void Engines::end(const std::function<bool(const Worker&)>& which) {
    for (const Worker& worker : std::vector(workers_)) {
        if (which(worker)) {
            std::erase_if(workers_, [&](const Worker& one) { return one.member == worker.member; });
            pool_.remove(worker.member);
            worker.process->disconnect(this);
            worker.process->discard();
            worker.process->deleteLater();
        }
    }
    soon_.start();
}

void Engines::settle() {
    end([this](const Worker& worker) { return worker.id != chosen_ && !sharers_.contains(worker.id); });
    // From the last, so that the order among a cluster's jobs stays.
    for (const Worker& worker : std::vector(workers_.rbegin(), workers_.rend())) {
        if (worker.id == chosen_) {
            pool_.prefer(worker.member);
        }
    }
    emit changed();
}

void Engines::choose(const QString& id) {
    chosen_ = id;
    sharers_.removeAll(id);
    launch(id);
    settle();
}

void Engines::setShares(const QString& id, bool shares) {
    sharers_.removeAll(id);
    if (shares) {
        sharers_ << id;
        start();
        launch(id);
    } else if (std::ranges::all_of(workers_, [&](const Worker& worker) { return worker.id == id; })) {
        // Its runs need somewhere to go.
        launch(chosen_);
    }
    settle();
}

void Engines::replace(const QString& id, const QString& newId) {
    end([&](const Worker& worker) { return worker.id == id; });
    lost_.remove(id);
    if (id == chosen_) {
        choose(newId.isEmpty() ? "auto" : newId);
    } else if (sharers_.removeAll(id) > 0) {
        setShares(newId, !newId.isEmpty());
    }
    emit changed();
}

void Engines::reset(EngineScript script) {
    end([](const Worker&) { return true; });
    pool_ = {};
    script_ = std::move(script);
    if (std::exchange(lead_, std::nullopt)) {
        emit leadReplaced();
    }
}

void Engines::start() {
    if (workers_.empty()) {
        for (const QString& id : QStringList{chosen_} + sharers_) {
            launch(id);
        }
        emit changed();
    }
}

void Engines::send(Request request) {
    if (!workers_.empty()) {
        pool_.send(std::move(request));
    }
    if (pool_.hasEvents()) {
        soon_.start();
    }
}

void Engines::deliver() {
    if (const auto old = std::exchange(lead_, pool_.lead()); old && old != lead_) {
        emit leadReplaced();
    }
    while (const std::optional<Event> event = pool_.next()) {
        receive_(*event);
    }
}

void Engines::abandon(const QString& reason) {
    for (const Worker& worker : std::vector(workers_)) {
        if (pool_.helloOf(worker.member)) {
            worker.process->abandon(reason);
        }
    }
}

void Engines::lose(EnginePool::MemberId member, const QString& reason) {
    const QString id = std::ranges::find(workers_, member, &Worker::member)->id;
    // A device that was refused would be refused again.
    if (!pool_.helloOf(member) && id == chosen_ && engineName(id).empty()) {
        chosen_ = "auto";
    }
    end([member](const Worker& worker) { return worker.member == member; });
    lost_ << id;
    const bool wasLast = workers_.empty();
    if (wasLast) {
        reset(script_);
    }
    const QString name = qt(engineName(id));
    emit lost(name.isEmpty() ? tr("The engine %1.").arg(reason) : tr("The engine “%1” %2.").arg(name, reason),
              wasLast);
    emit changed();
}

Engines::State Engines::stateOf(const QString& id) const {
    if (std::ranges::count(workers_, id, &Worker::id) == 0) {
        return lost_.contains(id) ? State::Lost : State::Off;
    }
    return helloOf(id) ? State::Ready : State::Waiting;
}

const event::Hello* Engines::helloOf(const QString& id) const {
    const auto ready = std::ranges::find_if(
        workers_, [&](const Worker& worker) { return worker.id == id && pool_.helloOf(worker.member); });
    return ready == workers_.end() ? nullptr : pool_.helloOf(ready->member);
}

qint64 Engines::processId(const QString& id) const {
    const auto first = std::ranges::find(workers_, id, &Worker::id);
    return first == workers_.end() ? 0 : first->process->processId();
}

int Engines::waitingCount() const {
    return static_cast<int>(std::ranges::count_if(
        workers_, [this](const Worker& worker) { return !pool_.helloOf(worker.member); }));
}

} // namespace lrlab::ui
