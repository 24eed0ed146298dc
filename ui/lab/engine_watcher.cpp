#include "ui/lab/engine_watcher.h"

#include "ui/base/qt_text.h"

#include <QSocketNotifier>
#include <QTimer>

namespace lrlab::ui {

void EngineWatcher::start(const std::function<Strings()>& command) {
    try {
        process_.emplace(command(), EngineProcess::Console::Own);
        watch();
    } catch (const std::runtime_error& error) {
        QTimer::singleShot(
            0, this, [this, why = qt(causeOf(error))] { abandon(tr("could not be started: %1").arg(why)); });
    }
}

void EngineWatcher::send(const Request& request) {
    if (process_) {
        process_->send(request);
        watch();
    }
}

void EngineWatcher::watch() {
    const std::vector<pollfd> awaited = process_->awaited();
    for (const pollfd& end : awaited) {
        if (QSocketNotifier*& notifier = notifiers_[end.fd]; !notifier) {
            notifier = new QSocketNotifier(
                end.fd, end.events == POLLOUT ? QSocketNotifier::Write : QSocketNotifier::Read, this);
            connect(notifier, &QSocketNotifier::activated, this, &EngineWatcher::takeNews);
        }
    }
    for (const auto& [end, notifier] : notifiers_) {
        notifier->setEnabled(std::ranges::count(awaited, end, &pollfd::fd) > 0);
    }
}

void EngineWatcher::takeNews() {
    process_->exchange();
    watch();
    if (const std::string said = process_->takeLog(); !said.empty()) {
        emit logged(errorText_.decode(QByteArrayView(said)));
    }
    try {
        // Whoever gets an event may end the engine.
        while (const std::optional<Event> event = process_ ? process_->nextEvent() : std::nullopt) {
            receive_(*event);
        }
    } catch (const ProtocolError& error) {
        abandon(tr("broke the protocol: %1").arg(qt(error.what())));
    }
    if (const std::optional<std::string> loss = process_ ? process_->loss() : std::nullopt) {
        abandon(qt(*loss));
    }
}

void EngineWatcher::abandon(const QString& reason) {
    discard();
    emit lost(reason);
}

void EngineWatcher::discard() {
    for (const auto& [end, notifier] : notifiers_) {
        notifier->setEnabled(false);
    }
    process_.reset();
}

} // namespace lrlab::ui
