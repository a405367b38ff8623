// A real daemon, and a mock that plays one, each on loopback and gone when its test ends.

using System.Collections.Concurrent;
using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using System.Text.RegularExpressions;
using MessagePack;
using Map = System.Collections.Generic.Dictionary<string, object?>;

namespace Footing.Tests;

internal static class Support
{
    public static readonly TimeSpan Patience = TimeSpan.FromSeconds(60);

    public static FootingOptions OptionsFor(string address) => new()
    {
        Address = address, Token = null, Timeout = Patience, Heartbeat = TimeSpan.Zero,
        Retry = TimeSpan.FromMilliseconds(5), MaxRetry = TimeSpan.FromMilliseconds(50),
    };

    public static Task<FootingClient> Connect(string address) => FootingClient.ConnectAsync(OptionsFor(address));

    public static MoveRow Claim(long seq, Vec3 position, long id = 7) => new(id, seq, epoch: 0, dtMs: 50, position);

    public static async Task Until(Func<bool> condition)
    {
        for (var waited = Stopwatch.StartNew(); !condition(); await Task.Delay(5)) Assert.True(waited.Elapsed < Patience);
    }

    public static async Task<FootingException> Fails(string code, Task call, bool mayHaveRun = false)
    {
        var error = await Assert.ThrowsAsync<FootingException>(() => call);
        Assert.Equal((code, mayHaveRun), (error.Code, error.MayHaveRun));
        return error;
    }

    public static List<StreamEvent> TakeEvents(Subscription subscription)
    {
        List<StreamEvent> events = [];
        while (subscription.TryTakeEvent(out var item)) events.Add(item);
        return events;
    }
}

/// <summary>Serves the world "demo": a floor, with a wall across it at x = 3.</summary>
internal sealed class Daemon : IDisposable
{
    private const string Level = "v -200 0 -200\nv -200 0 200\nv 200 0 200\nv 200 0 -200\nf 1 2 3 4\n" +
        "v 3 0 -20\nv 3 0 20\nv 3 4 20\nv 3 4 -20\nf 5 6 7 8\n";

    private readonly string folder = Directory.CreateTempSubdirectory("footing-").FullName;
    private readonly string token;
    private readonly string[] flags;
    private Process process = null!;

    public Daemon(bool unix = false, string token = "", params string[] flags)
    {
        (this.token, this.flags, Address) = (token, flags, unix ? $"unix:{folder}/rpc.sock" : "127.0.0.1:0");
        File.WriteAllText($"{folder}/demo.obj", Level);
        Start();
    }

    public string Address { get; private set; }

    /// <summary>After Kill, it takes the same address.</summary>
    public void Start()
    {
        string[] words = ["serve", $"{folder}/demo.obj", "--listen", Address, "--admin", "127.0.0.1:0", "--clock", "manual", "--log-level", "error", .. flags];
        var start = new ProcessStartInfo(Environment.GetEnvironmentVariable("FOOTING_BINARY")!, words) { RedirectStandardOutput = true };
        start.Environment["FOOTING_TOKEN"] = token;
        process = Process.Start(start)!;
        string address = Regex.Match(process.StandardOutput.ReadLine()!, @"rpc=(\S+)").Groups[1].Value;
        if (Address.EndsWith(":0", StringComparison.Ordinal)) Address = address;
    }

    /// <summary>Sends SIGTERM, at which a node hands its worlds on.</summary>
    public async Task Stop()
    {
        using var kill = Process.Start("sh", ["-c", $"kill {process.Id}"]);
        await process.WaitForExitAsync();
    }

    public void Kill()
    {
        process.Kill();
        process.WaitForExit();
    }

    public void Dispose()
    {
        Kill();
        Directory.Delete(folder, recursive: true);
    }
}

internal sealed class Etcd : IDisposable
{
    private readonly string folder = Directory.CreateTempSubdirectory("etcd-").FullName;
    private readonly Process process;

    public Etcd()
    {
        (Url, string peer) = (FreeUrl(), FreeUrl());
        string[] words =
        [
            "--data-dir", folder, "--listen-client-urls", Url, "--advertise-client-urls", Url,
            "--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", $"default={peer}",
        ];
        process = Process.Start(new ProcessStartInfo(Environment.GetEnvironmentVariable("ETCD")!, words) { RedirectStandardError = true })!;
        while (!process.StandardError.ReadLine()!.Contains("ready to serve client requests")) { }
        _ = process.StandardError.ReadToEndAsync();
    }

    public string Url { get; }

    public void Dispose()
    {
        process.Kill();
        process.WaitForExit();
        Directory.Delete(folder, recursive: true);
    }

    private static string FreeUrl()
    {
        using var probe = new TcpListener(IPAddress.Loopback, 0);
        probe.Start();
        return $"http://{probe.LocalEndpoint}";
    }
}

internal sealed record Heard(Stream Peer, object Msgid, string Method, Dictionary<object, object?> Keys)
{
    public void Answer(Map result) => Send([1, Msgid, null, result]);

    public void Refuse(string code, string? address = null) =>
        Send([1, Msgid, new Map { ["code"] = code, ["message"] = code, ["address"] = address }, null]);

    public void Notify(string method, Map keys) => Send([2, method, new[] { keys }]);

    private void Send(object?[] message)
    {
        lock (Peer) Peer.Write(MessagePackSerializer.Serialize(message));
    }
}

/// <summary>Keeps each call, and leaves it to <c>Serve</c>. It answers hello itself, unless that is null.</summary>
internal sealed class Mock : IDisposable
{
    private readonly TcpListener listener = new(IPAddress.Loopback, 0);
    private readonly ConcurrentBag<TcpClient> peers = [];

    public Mock()
    {
        listener.Start();
        _ = Task.Run(async () =>
        {
            while (true) _ = Converse(await listener.AcceptTcpClientAsync());
        });
        Address = listener.LocalEndpoint.ToString()!;
    }

    public string Address { get; }
    public Map? Hello { get; set; } = new() { ["protocol"] = 1, ["boot"] = 1 };
    public Action<Heard> Serve { get; set; } = _ => { };
    public ConcurrentQueue<Heard> Calls { get; } = new();

    public Heard[] CallsOf(string method) => [.. Calls.Where(call => call.Method == method)];

    public async Task<Heard> Hears(string method, int index = 0)
    {
        await Until(() => CallsOf(method).Length > index);
        return CallsOf(method)[index];
    }

    public void Drop()
    {
        while (peers.TryTake(out var peer)) peer.Dispose();
    }

    public void Dispose()
    {
        listener.Dispose();
        Drop();
    }

    private static Heard Parse(Stream peer, System.Buffers.ReadOnlySequence<byte> bytes)
    {
        var message = MessagePackSerializer.Deserialize<object[]>(bytes);
        return new(peer, message[1], (string)message[2], (Dictionary<object, object?>)((object[])message[3])[0]);
    }

    private async Task Converse(TcpClient peer)
    {
        peers.Add(peer);
        peer.NoDelay = true;
        var stream = peer.GetStream();
        using var reader = new MessagePackStreamReader(stream);
        while (await reader.ReadAsync(default) is { } bytes)
        {
            var call = Parse(stream, bytes);
            Calls.Enqueue(call);
            if (call.Method == "hello" && Hello is not null) call.Answer(Hello);
            else Serve(call);
        }
    }
}
