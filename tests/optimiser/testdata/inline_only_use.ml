(* A function that is not exported and has one use is inlined there although it is large. *)
(* needs: only-use *)
(* lacks Lib.table: call .*@\S*Lib.report *)
module Lib : sig
  val table : int -> unit
end = struct
  let report width n =
    for i = 1 to n do
      Probe.show (i * width); Probe.show (i / width); Probe.show (i mod width); Probe.show (i - width);
      Probe.show (i * n); Probe.show (i / n); Probe.show (i mod n); Probe.show (i - n)
    done

  let[@inline never] table width = report width (width + 1); print_newline ()
end

let () = Lib.table 1
