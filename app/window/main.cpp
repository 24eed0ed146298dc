#include "generated/version.h"
#include "ui/theme/theme.h"
#include "ui/window/main_window.h"
#include "ui/window/work_dialog.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QIcon>
#include <QPointer>

#include <iostream>

namespace {

constexpr int badInput = 2;

bool hasDisplay() {
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM");
}

} // namespace

int main(int argc, char** argv) {
    // Without a display Qt aborts before --help or a plain message could be printed.
    const bool displayFound = hasDisplay();
    if (!displayFound) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    const QApplication app(argc, argv);
    lrlab::ui::WorkDialog workDialog;
    QApplication::setOrganizationName("lrlab");
    QApplication::setApplicationName("lrlab");
    QApplication::setApplicationVersion(lrlab::version);
    QGuiApplication::setDesktopFileName("lrlab");
    QApplication::setWindowIcon(QIcon(":/icons/lrlab.png"));

    QCommandLineParser parser;
    parser.setApplicationDescription(
        "Design learning-rate and momentum schedules and watch a real model train under them.");
    parser.addHelpOption();
    parser.addVersionOption();
    const QCommandLineOption device("device", "auto, cpu, cuda or cuda:N.", "device", "auto");
    parser.addOption(device);
    parser.addPositionalArgument(
        "FILE", "A project or a lesson to open, a schedule to import, data to train on or a model's script.",
        "[FILE]");
    if (!parser.parse(QApplication::arguments()) || parser.positionalArguments().size() > 1) {
        std::cerr << "lrlab: "
                  << (parser.errorText().isEmpty() ? "expected at most one project file"
                                                   : parser.errorText().toStdString())
                  << '\n';
        return badInput;
    }
    parser.process(app);
    if (!displayFound) {
        std::cerr << "lrlab: there is no display to open a window on; lrlab-cli works without one\n";
        return 1;
    }

    lrlab::ui::applyTheme(lrlab::ui::savedTheme());
    const QPointer window = new lrlab::ui::MainWindow(
        {QApplication::applicationDirPath() + "/lrlab-cli", "serve"}, parser.value(device));
    // A lesson's window may stay open, and this one's engine must not.
    window->setAttribute(Qt::WA_DeleteOnClose);
    window->rememberLayout();
    window->show();
    window->begin(parser.positionalArguments().value(0));
    const int status = QApplication::exec();
    delete window;
    return status;
}
