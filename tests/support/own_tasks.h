#pragma once

#include "tests/support/fixtures.h"

#include <QFileInfo>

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
