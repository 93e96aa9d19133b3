#include "relload/run.hpp"
