#pragma once

#include "app/arguments.h"
#include "engine/report/json.h"

namespace matlens {

/// A command's answer in both forms. The caller prints one of them, also if the command fails.
struct Answer {
  Json json = Json::object();
  std::string text;
  bool allPass = true;
};

Command backendsCommand();
Command callsCommand();
Command checkCommand();
Command codeCommand();
Command explainCommand();
Command gradCommand();
Command layoutCommand();
Command modelCommand();
Command precisionCommand();
Command runCommand();
Command shapeCommand();
Command sweepCommand();

}  // namespace matlens
