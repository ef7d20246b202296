(* Fields of constant blocks, lengths of strings and float arrays, and the word size are known. *)
(* needs: project imports *)
(* has f: return\(8147\) *)
module Lib = struct
  type server = { host : string; ports : int * int }

  let default = { host = "abc"; ports = (8080, 8443) }
end

let f () = fst Lib.default.ports + String.length Lib.default.host + Sys.word_size
let () = Probe.show (f ())
