(* A local function with one use is inlined there although it is large. *)
(* needs: only-use *)
(* lacks f: call .*@Main.f.report|= closure *)
let f width =
  let report n =
    for i = 1 to n do
      Probe.show (i * width); Probe.show (i / width); Probe.show (i mod width); Probe.show (i - width);
      Probe.show (i * n); Probe.show (i / n); Probe.show (i mod n); Probe.show (i - n)
    done
  in
  report (width + 1);
  print_newline ()

let () = f 1
