#include "ui/lab/engine_process.h"

#include "core/experiments/process_guard.h"
#include "ui/qt_text.h"

#include <QProcess>
#include <QScopedValueRollback>
#include <QTimer>

#include <csignal>
#include <cstring>
#include <utility>

namespace lrlab::ui {
namespace {

/// In milliseconds.
constexpr int graceTime = 1500;

void signalAll(const QProcess& process, int signal) {
    // Just after its start it has no group of its own yet.
    if (const auto id = static_cast<pid_t>(process.processId()); id > 0 && kill(-id, signal) != 0) {
        kill(id, signal);
    }
}

} // namespace

EngineProcess::EngineProcess(std::function<void(const Event&)> receive, QObject* parent)
    : QObject(parent), receive_(std::move(receive)) {}

EngineProcess::~EngineProcess() {
    discard();
    for (QProcess* dying : findChildren<QProcess*>()) {
        if (!dying->waitForFinished(graceTime)) {
            signalAll(*dying, SIGKILL);
        }
    }
}

void EngineProcess::start(const QStringList& command) {
    discard();
    lines_ = {};
    lastErrors_.clear();
    QProcess* const process = process_ = new QProcess(this);
    // A flush may bring news too, which must wait until the sender has done.
    const auto whenFree = [this, process](const std::function<void()>& handle) {
        return [this, process, handle] {
            QMetaObject::invokeMethod(
                process, [this, process, handle] { process == process_ ? handle() : void(); },
                flushing_ ? Qt::QueuedConnection : Qt::DirectConnection);
        };
    };
    connect(process, &QProcess::readyReadStandardOutput, this, whenFree([this] { readEvents(); }));
    connect(process, &QProcess::readyReadStandardError, this, &EngineProcess::readErrors);
    connect(process, &QProcess::finished, this, whenFree([this] { abandon(exitReason()); }));
    connect(process, &QProcess::finished, process, &QObject::deleteLater);
    // A process that fails to start never finishes. Queued, so that the caller of start() is done first.
    connect(
        process, &QProcess::errorOccurred, process,
        [this, process](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart) {
                process->deleteLater();
                if (process == process_) {
                    abandon(
                        tr("could not be started: %1: %2").arg(process->program(), process->errorString()));
                }
            }
        },
        Qt::QueuedConnection);
    try {
        // It lasts as long as the QProcess, so whatever an engine leaves running is ended too.
        process->setChildProcessModifier(
            [guard = std::make_shared<ProcessGuard>()] { guard->enrolThisProcess(); });
    } catch (const std::system_error& error) {
        QTimer::singleShot(0, process, [this, process, why = qt(error.what())] {
            process->deleteLater();
            if (process == process_) {
                abandon(tr("could not be started: %1").arg(why));
            }
        });
        return;
    }
    process->start(command.first(), command.mid(1));
}

qint64 EngineProcess::processId() const { return process_ ? process_->processId() : 0; }

void EngineProcess::send(const Request& request) {
    if (process_ && process_->isWritable()) {
        process_->write(QByteArray::fromStdString(encode(request)));
        // Now, and not after the frame that an edit is about to paint.
        const QScopedValueRollback flushing(flushing_, true);
        if (process_->state() == QProcess::Running) {
            process_->waitForBytesWritten(0);
        }
    }
}

void EngineProcess::readEvents() {
    const QProcess* const source = process_;
    lines_.append(process_->readAllStandardOutput().toStdString());
    try {
        while (process_ == source) {
            const std::optional<std::string> line = lines_.next();
            if (!line) {
                return;
            }
            if (const std::optional<Event> event = decodeEvent(*line)) {
                receive_(*event);
            }
        }
    } catch (const ProtocolError& error) {
        abandon(tr("broke the protocol: %1").arg(qt(error.what())));
    }
}

void EngineProcess::readErrors() {
    if (const QByteArray said = process_->readAllStandardError(); !said.isEmpty()) {
        lastErrors_ = (lastErrors_ + said).right(2000);
        emit logged(errorText_.decode(said));
    }
}

QString EngineProcess::exitReason() {
    readErrors();
    const int code = process_->exitCode();
    QString reason = tr("exited with status %1").arg(code);
    if (process_->exitStatus() == QProcess::CrashExit) {
        reason = code == SIGKILL ? tr("was killed (signal 9), by another program or for lack of memory")
                                 : tr("crashed with signal %1 (%2)").arg(code).arg(strsignal(code));
    }
    const QStringList said = QString::fromUtf8(lastErrors_).split('\n', Qt::SkipEmptyParts);
    if (said.isEmpty()) {
        return reason;
    }
    return tr("%1, saying “%2”")
        .arg(reason, said.mid(std::max<qsizetype>(0, said.size() - 2)).join(' ').simplified().left(400));
}

void EngineProcess::abandon(const QString& reason) {
    discard();
    emit lost(reason);
}

void EngineProcess::retire() {
    discard();
    QTimer::singleShot(2 * graceTime, this, &QObject::deleteLater);
}

void EngineProcess::discard() {
    if (QProcess* process = std::exchange(process_, nullptr)) {
        process->disconnect(this);
        process->closeWriteChannel();
        // Asked first, since a killed srun would leave its job in the queue.
        signalAll(*process, SIGTERM);
        QTimer::singleShot(graceTime, process, [process] { signalAll(*process, SIGKILL); });
    }
}

} // namespace lrlab::ui
