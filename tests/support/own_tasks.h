#pragma once

#include "tests/support/fixtures.h"

#include <QFileInfo>
#include <QRandomGenerator>

// A user's table and a user's script.
namespace lrlab::test {

/// An interpreter with PyTorch.
inline QString pythonPath() {
    const QFileInfo own(".deps/venv/bin/python");
    return own.exists() ? own.absoluteFilePath() : "python3";
}

/// Plants: a code that says nothing, a height, a soil, and the kind that follows from those two.
inline QByteArray plantTable(int rows = 200) {
    QByteArray table = "plot,height,soil,kind\n";
    for (int row = 0; row < rows; ++row) {
        const int height = row * 37 % 101;
        const bool clay = row % 3 == 0;
        table += cat(row % 7, ",", height, ".5,", clay ? "clay," : "sand,",
                     height > (clay ? 30 : 70) ? "oak\n" : "fern\n");
    }
    return table;
}

/// The members of a project that passes 80 times over a table with a fifth of its labels wrong.
inline std::string overfittingDesign(const Scratch& scratch) {
    QRandomGenerator random(4);
    QByteArray table = "a,b,c,d,e,f,kind\n";
    for (int row = 0; row < 500; ++row) {
        int sum = 0;
        for (int column = 0; column < 6; ++column) {
            const int value = random.bounded(-50, 51);
            sum += column < 3 ? value : 0;
            table += cat(value, ".5,");
        }
        table += (sum > 0) != (random.bounded(5) == 0) ? "oak\n" : "fern\n";
    }
    return cat(R"("data": {"source": "csv", "target": "kind", "batch_size": 32, "path": ")",
               scratch.write("noisy.csv", table).toStdString(),
               R"("}, "model": {"kind": "mlp", "hidden": [32, 32]}, "steps": 1000, )",
               R"("optimizer": {"kind": "adamw"}, "lr": {"kind": "one_cycle", "peak": 1e-3})");
}

/// A small model with one layer left alone and 16 batches in an epoch. It prints, and leaves the file `ran`
/// beside itself. `more` is a line at the end of its function.
inline QByteArray modelScript(const QByteArray& more = {}) {
    return "import pathlib, time, torch\n"
           "pathlib.Path(__file__).with_name('ran').touch()\n"
           "def task():\n"
           "    print('building the model')\n"
           "    x = torch.randn(256, 4)\n"
           "    rows = torch.utils.data.TensorDataset(x, (x[:, 0] > x[:, 1]).long())\n"
           "    loader = torch.utils.data.DataLoader(rows, batch_size=16, shuffle=True)\n"
           "    model = torch.nn.Sequential(torch.nn.Linear(4, 8), torch.nn.Linear(8, 8), torch.nn.Tanh(), "
           "torch.nn.Linear(8, 2))\n"
           "    model[0].requires_grad_(False)\n"
           "    loss, validation = torch.nn.CrossEntropyLoss(), list(loader)\n"
           "    " +
           more +
           "\n"
           "    return model, loader, loss, validation\n";
}

inline constexpr const char* scriptModel = R"("model": {"kind": "python", "script": "model.py"})";

} // namespace lrlab::test
